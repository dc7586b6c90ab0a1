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
    private static final int RUNS_PER_BIAS = 50;
    private static final int SHORT_ENOUGH = 8;
    private static final int MOST_REDUCTIONS_PER_RULE = 3;
    private static final Duration LONGEST_REDUCTION = Duration.ofSeconds(60);
    private static final int MOST_TRIES_TO_REDUCE_KNOWN = 30;

    private final Execution.Executor executor;
    private final Predicate<Finding> isKnown;
    private final long seed;
    private final Scenarios scenarios;
    private final RandomGenerator<List<Long>> choices = generator();
    private final Set<Rule> unreachedRules;
    private final Set<Cell> unreachedCells;
    private final Map<Kind, FuzzFinding> findings = new LinkedHashMap<>();
    private final Map<Kind, Integer> violations = new LinkedHashMap<>();
    private final Set<Rule> departures = new LinkedHashSet<>();
    private CoverageBias bias;
    private long runs;
    private long cleanRuns;
    private long steps;

    public Fuzzer(RuleBook rules, DeviceInfo device, Execution.Executor executor, long seed) {
        this(rules, device, executor, seed, finding -> false);
    }

    /** Little time goes into shrinking what {@code isKnown}. */
    public Fuzzer(
            RuleBook rules, DeviceInfo device, Execution.Executor executor, long seed, Predicate<Finding> isKnown) {
        this.isKnown = isKnown;
        this.executor = executor;
        this.seed = seed;
        this.scenarios = new Scenarios(rules, device);
        this.unreachedRules = new LinkedHashSet<>(HostChecks.rulesOfVerbs(rules));
        this.unreachedCells = new LinkedHashSet<>(scenarios.cells());
        this.bias = CoverageBias.towards(unreachedRules, unreachedCells);
    }

    /**
     * Runs the seed's scenario of that number. Gives a discovery if it breaks a rule for the first time, or shows an
     * old one better. {@code stop} cuts the shrinking short.
     */
    public Optional<FuzzFinding> next(long number, BooleanSupplier stop) throws DeviceUnavailableException {
        if (runs++ % RUNS_PER_BIAS == 0) {
            bias = CoverageBias.towards(unreachedRules, unreachedCells);
        }
        Shrinkable<List<Long>> chosen = choices.next(
                new Random(new SplittableRandom(seed).nextLong() ^ new SplittableRandom(number).nextLong()));
        Scenario scenario = scenarios.expand(chosen.value(), bias);
        Execution execution = executor.execute(scenario, false);
        steps += execution.stepsTaken();
        execution.rules().forEach(unreachedRules::remove);
        unreachedCells.removeAll(execution.cells());
        Kind kind = kindOf(execution);
        execution.result().findings().stream()
                .skip(kind == null ? 0 : 1)
                .forEach(finding -> departures.add(finding.rule()));
        if (kind == null) {
            cleanRuns += execution.result().outcome() == Outcome.SKIPPED ? 0 : 1;
            return Optional.empty();
        }
        int count = violations.merge(kind, 1, Integer::sum);
        FuzzFinding earlier = findings.get(kind);
        if (earlier != null && (kind.known() || count > MOST_REDUCTIONS_PER_RULE || flaws(earlier) <= SHORT_ENOUGH)) {
            return Optional.empty();
        }
        FuzzFinding found = reduce(kind, chosen, scenario, execution, stop);
        if (earlier != null && flaws(earlier) <= flaws(found)) {
            return Optional.empty();
        }
        findings.put(kind, found);
        return Optional.of(found);
    }

    private @Nullable Kind kindOf(Execution execute) {
        Rule rule = execute.broken();
        if (rule == null) {
            return null;
        }
        Finding failure = execute.result().findings().get(0);
        return new Kind(
                rule, isKnown.test(failure), HostChecks.reportIn(failure).orElse(""));
    }

    private String nameOf(Kind kind) {
        int index = violations.keySet().stream()
                .filter(other -> other.rule().equals(kind.rule()))
                .toList()
                .indexOf(kind);
        return kind.rule().id() + (index == 0 ? "" : "-" + (index + 1));
    }

    public long runs() {
        return runs;
    }

    /** Those that ran to their end and broke no rule. */
    public long cleanRuns() {
        return cleanRuns;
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

    public List<FuzzFinding> findings() {
        return List.copyOf(findings.values());
    }

    /** How many scenarios broke the rule. */
    public int violations(Rule rule) {
        return violations.entrySet().stream()
                .filter(kind -> kind.getKey().rule().equals(rule))
                .mapToInt(Map.Entry::getValue)
                .sum();
    }

    /** The {@code should} rules that the device departed from in a listed way. */
    public List<Rule> departures() {
        return List.copyOf(departures);
    }

    private FuzzFinding reduce(
            Kind kind, Shrinkable<List<Long>> chosen, Scenario scenario, Execution execution, BooleanSupplier stop)
            throws DeviceUnavailableException {
        Scenario taken = new Scenario(
                "Breaks " + kind.rule().id(),
                scenario.needs(),
                scenario.qps(),
                scenario.steps().subList(0, execution.stepsTaken()));

        long endNs = System.nanoTime() + LONGEST_REDUCTION.toNanos();
        AtomicInteger triesLeft = new AtomicInteger(kind.known() ? MOST_TRIES_TO_REDUCE_KNOWN : Integer.MAX_VALUE);
        Scenario reduced = new Shrinker(
                        taken,
                        candidate -> triesLeft.getAndDecrement() > 0
                                && kind.equals(kindOf(executor.execute(candidate, true))),
                        () -> stop.getAsBoolean() || triesLeft.get() <= 0 || System.nanoTime() - endNs > 0)
                .of(chosen, fewer -> scenarios.expand(fewer, bias));
        FuzzFinding small = rerun(
                kind, new Scenario(taken.title(), reduced.needs(), reduced.qps(), reduced.steps()), execution, stop);
        return small.repeated() > 0 || reduced.equals(taken) ? small : rerun(kind, taken, execution, stop);
    }

    private FuzzFinding rerun(Kind kind, Scenario scenario, Execution first, BooleanSupplier stop)
            throws DeviceUnavailableException {
        Execution shown = first;
        int repeated = 0;
        int reruns = 0;
        for (; reruns < (kind.known() ? 1 : RERUNS) && !stop.getAsBoolean(); reruns++) {
            Execution execution = executor.execute(scenario, false);
            if (kind.equals(kindOf(execution))) {
                shown = execution;
                repeated++;
            }
        }
        return new FuzzFinding(nameOf(kind), kind.rule(), scenario, shown, repeated, reruns);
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
    private static long flaws(FuzzFinding found) {
        return (found.repeated() == 0 ? 10_000 : 0)
                + (found.execution().program() == null ? 1000 : 0)
                + found.stepsAfterSetUp();
    }
}
