package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.run.HostChecks;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;
import org.jspecify.annotations.Nullable;

/** Runs random scenarios on a device, one for each call of {@link #next}. The same seed gives the same scenarios. */
public final class Fuzzer {
    /**
     * What tells two findings apart. Otherwise a known departure would hide a bug under the same rule, and one report
     * of the kernel all others.
     */
    private record Kind(Rule rule, boolean known, String kernelReport) {}

    private static final int RERUNS = 5;
    private static final int RUNS_PER_STEERING = 50;
    private static final int SHORT_ENOUGH = 8;
    private static final int MOST_REDUCTIONS_PER_RULE = 3;
    private static final Duration LONGEST_REDUCTION = Duration.ofSeconds(60);
    private static final int MOST_TRIES_TO_REDUCE_KNOWN = 30;

    private final Attempt.Maker maker;
    private final Predicate<Finding> isKnown;
    private final long seed;
    private final Scenarios scenarios;
    private final RandomGenerator<List<Long>> choices = generator();
    private final Set<Rule> unreachedRules;
    private final Set<Cell> unreachedCells;
    private final Map<Kind, Discovery> discoveries = new LinkedHashMap<>();
    private final Map<Kind, Integer> breaches = new LinkedHashMap<>();
    private final Set<Rule> departures = new LinkedHashSet<>();
    private Steering steering;
    private long runs;
    private long soundRuns;
    private long steps;

    public Fuzzer(RuleBook rules, DeviceInfo device, Attempt.Maker maker, long seed) {
        this(rules, device, maker, seed, finding -> false);
    }

    /** Little time goes into shrinking what {@code isKnown}. */
    public Fuzzer(RuleBook rules, DeviceInfo device, Attempt.Maker maker, long seed, Predicate<Finding> isKnown) {
        this.isKnown = isKnown;
        this.maker = maker;
        this.seed = seed;
        this.scenarios = new Scenarios(rules, device);
        this.unreachedRules = new LinkedHashSet<>(HostChecks.rulesOfVerbs(rules));
        this.unreachedCells = new LinkedHashSet<>(scenarios.cells());
        this.steering = Steering.towards(unreachedRules, unreachedCells);
    }

    /**
     * Runs the seed's scenario of that number. Gives a discovery if it breaks a rule for the first time, or shows an
     * old one better. {@code stop} cuts the shrinking short.
     */
    public Optional<Discovery> next(long number, BooleanSupplier stop) throws DeviceUnavailableException {
        if (runs++ % RUNS_PER_STEERING == 0) {
            steering = Steering.towards(unreachedRules, unreachedCells);
        }
        Shrinkable<List<Long>> chosen = choices.next(
                new Random(new SplittableRandom(seed).nextLong() ^ new SplittableRandom(number).nextLong()));
        Scenario scenario = scenarios.expand(chosen.value(), steering);
        Attempt trial = maker.attempt(scenario, false);
        steps += trial.stepsTaken();
        trial.rules().forEach(unreachedRules::remove);
        unreachedCells.removeAll(trial.cells());
        Kind kind = kindOf(trial);
        trial.result().findings().stream()
                .skip(kind == null ? 0 : 1)
                .forEach(finding -> departures.add(finding.rule()));
        if (kind == null) {
            soundRuns += trial.result().outcome() == Outcome.SKIPPED ? 0 : 1;
            return Optional.empty();
        }
        int breach = breaches.merge(kind, 1, Integer::sum);
        Discovery earlier = discoveries.get(kind);
        if (earlier != null && (kind.known() || breach > MOST_REDUCTIONS_PER_RULE || flaws(earlier) <= SHORT_ENOUGH)) {
            return Optional.empty();
        }
        Discovery found = reduce(kind, chosen, scenario, trial, stop);
        if (earlier != null && flaws(earlier) <= flaws(found)) {
            return Optional.empty();
        }
        discoveries.put(kind, found);
        return Optional.of(found);
    }

    private @Nullable Kind kindOf(Attempt attempt) {
        Rule rule = attempt.broken();
        if (rule == null) {
            return null;
        }
        Finding failure = attempt.result().findings().get(0);
        return new Kind(
                rule, isKnown.test(failure), HostChecks.reportIn(failure).orElse(""));
    }

    private String nameOf(Kind kind) {
        int index = breaches.keySet().stream()
                .filter(other -> other.rule().equals(kind.rule()))
                .toList()
                .indexOf(kind);
        return kind.rule().id() + (index == 0 ? "" : "-" + (index + 1));
    }

    public long runs() {
        return runs;
    }

    /** Those that ran to their end and broke no rule. */
    public long soundRuns() {
        return soundRuns;
    }

    /** Judged steps, without those that shrinking took. */
    public long steps() {
        return steps;
    }

    public Set<Rule> unreachedRules() {
        return Collections.unmodifiableSet(unreachedRules);
    }

    public Set<Cell> unreachedCells() {
        return Collections.unmodifiableSet(unreachedCells);
    }

    public List<Cell> cells() {
        return scenarios.cells();
    }

    public List<Discovery> discoveries() {
        return List.copyOf(discoveries.values());
    }

    /** How many scenarios broke the rule. */
    public int breaches(Rule rule) {
        return breaches.entrySet().stream()
                .filter(kind -> kind.getKey().rule().equals(rule))
                .mapToInt(Map.Entry::getValue)
                .sum();
    }

    /** The {@code should} rules that the device departed from in a listed way. */
    public List<Rule> departures() {
        return List.copyOf(departures);
    }

    private Discovery reduce(
            Kind kind, Shrinkable<List<Long>> chosen, Scenario scenario, Attempt trial, BooleanSupplier stop)
            throws DeviceUnavailableException {
        Scenario taken = new Scenario(
                "Breaks " + kind.rule().id(),
                scenario.needs(),
                scenario.qps(),
                scenario.steps().subList(0, trial.stepsTaken()));

        long endNs = System.nanoTime() + LONGEST_REDUCTION.toNanos();
        AtomicInteger triesLeft = new AtomicInteger(kind.known() ? MOST_TRIES_TO_REDUCE_KNOWN : Integer.MAX_VALUE);
        Scenario reduced = new Reduction(
                        taken,
                        candidate ->
                                triesLeft.getAndDecrement() > 0 && kind.equals(kindOf(maker.attempt(candidate, true))),
                        () -> stop.getAsBoolean() || triesLeft.get() <= 0 || System.nanoTime() - endNs > 0)
                .of(chosen, fewer -> scenarios.expand(fewer, steering));
        Discovery small =
                rerun(kind, new Scenario(taken.title(), reduced.needs(), reduced.qps(), reduced.steps()), trial, stop);
        return small.repeated() > 0 || reduced.equals(taken) ? small : rerun(kind, taken, trial, stop);
    }

    private Discovery rerun(Kind kind, Scenario scenario, Attempt first, BooleanSupplier stop)
            throws DeviceUnavailableException {
        Attempt shown = first;
        int repeated = 0;
        int reruns = 0;
        for (; reruns < (kind.known() ? 1 : RERUNS) && !stop.getAsBoolean(); reruns++) {
            Attempt trial = maker.attempt(scenario, false);
            if (kind.equals(kindOf(trial))) {
                shown = trial;
                repeated++;
            }
        }
        return new Discovery(nameOf(kind), kind.rule(), scenario, shown, repeated, reruns);
    }

    /** jqwik makes a generator only within a session; using it needs none. */
    private static RandomGenerator<List<Long>> generator() {
        JqwikSession.start();
        try {
            return Scenarios.choices().generator(1);
        } finally {
            JqwikSession.finish();
        }
    }

    /** The less, the better a report: it repeats, it can be written in C, and it is short. */
    private static long flaws(Discovery discovery) {
        return (discovery.repeated() == 0 ? 10_000 : 0)
                + (discovery.trial().program() == null ? 1000 : 0)
                + discovery.stepsAfterSetUp();
    }
}
