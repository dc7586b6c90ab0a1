package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.run.HostChecks;
import io.qpkit.internal.kit.run.Pace;
import io.qpkit.internal.kit.run.Symptom;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;

/**
 * Runs random scenarios and keeps what they show. Several can be under way at once; their results are taken in the
 * order in which they were started, so the same seed gives the same scenarios however many devices run them.
 */
public final class Fuzzer {
    /** What tells two findings apart. By rule alone, a driver's commonest bug would hide every other under that rule. */
    private record Kind(Rule rule, boolean known, String call, String got) {}

    /** A finding with its scenario up to the failure. */
    private record Unshrunk(Started started, FuzzFinding whole) {}

    private record Started(
            Shrinkable<List<Long>> choices, CoverageBias bias, Scenario scenario, Execution.Pending run) {}

    /**
     * Scenarios come in batches of this size. Each batch leans towards what was unreached when the last batch but one
     * had ended, so no scenario depends on one that may still be running.
     */
    public static final int MOST_UNDER_WAY = 50;

    private static final int RERUNS = 5;

    private static final int SHORT_ENOUGH = 8;
    private static final int MOST_SHRINKS_PER_KIND = 3;
    private static final Duration LONGEST_SHRINK = Duration.ofSeconds(60);
    private static final int MOST_TRIES_TO_SHRINK_KNOWN = 30;

    private final Execution.Executor executor;
    private final Predicate<Finding> isFailure;
    private final Predicate<Finding> isKnown;
    private final long seed;
    private final Scenarios scenarios;
    private final RandomGenerator<List<Long>> choices = generator();
    private final Set<Rule> unreachedRules;
    private final Set<Cell> unreachedCells;
    private final Map<Kind, FuzzFinding> findings = new LinkedHashMap<>();
    private final Map<Kind, Unshrunk> unshrunk = new LinkedHashMap<>();
    private final Map<Kind, Integer> timesShrunk = new HashMap<>();
    private final Map<Rule, Integer> violations = new HashMap<>();
    private final Set<Rule> departures = new LinkedHashSet<>();
    private final Queue<Started> underWay = new ArrayDeque<>();
    private final Queue<CoverageBias> nextBiases = new ArrayDeque<>();
    private CoverageBias bias;
    private long runs;
    private long cleanRuns;
    private long steps;

    /** For a device in memory. */
    public Fuzzer(RuleBook rules, DeviceInfo device, Execution.Executor executor, long seed) {
        this(rules, device, executor, seed, Finding::fails, finding -> false, true);
    }

    /** Little time goes into shrinking what {@code isKnown}. With {@code mayCrash}, nothing is lost if the kernel crashes. */
    public Fuzzer(
            RuleBook rules,
            DeviceInfo device,
            Execution.Executor executor,
            long seed,
            Predicate<Finding> isFailure,
            Predicate<Finding> isKnown,
            boolean mayCrash) {
        this.isFailure = isFailure;
        this.isKnown = isKnown;
        this.executor = executor;
        this.seed = seed;
        this.scenarios = new Scenarios(rules, device, mayCrash);
        this.unreachedRules = new LinkedHashSet<>(HostChecks.rulesFor(rules, device, false));
        this.unreachedCells = new LinkedHashSet<>(scenarios.cells());
        this.bias = CoverageBias.towards(unreachedRules, unreachedCells);
        nextBiases.addAll(List.of(bias, bias));
    }

    /** Starts the seed's scenario of that number. */
    public void start(long number) {
        if ((runs + underWay.size()) % MOST_UNDER_WAY == 0) {
            bias = nextBiases.remove();
        }
        Shrinkable<List<Long>> chosen = choices.next(
                new Random(new SplittableRandom(seed).nextLong() ^ new SplittableRandom(number).nextLong()));
        Scenario scenario = scenarios.expand(chosen.value(), bias);
        underWay.add(new Started(chosen, bias, scenario, executor.start(scenario)));
    }

    public int underWay() {
        return underWay.size();
    }

    /** Starts one scenario, finishes it, and shrinks what it shows. */
    public List<FuzzFinding> next(long number, BooleanSupplier stop) throws DeviceUnavailableException {
        Map<String, FuzzFinding> found = new LinkedHashMap<>();
        start(number);
        finishOldest(each -> found.put(each.name(), each));
        while (hasUnshrunk()) {
            shrinkNext(stop, each -> found.put(each.name(), each));
        }
        return List.copyOf(found.values());
    }

    /** Waits for the oldest scenario under way, and reports each of its findings that is new or shows an old one better. */
    public void finishOldest(Consumer<FuzzFinding> report) throws DeviceUnavailableException {
        Started started = underWay.remove();
        Execution execution = started.run().await();
        steps += execution.stepsTaken() - execution.stepsLeftOut();
        execution.rules().forEach(unreachedRules::remove);
        unreachedCells.removeAll(execution.cells());
        if (++runs % MOST_UNDER_WAY == 0) {
            nextBiases.add(CoverageBias.towards(unreachedRules, unreachedCells));
        }
        if (execution.doubtful()) {
            confirm(started, execution, report);
        } else {
            keep(started, execution, report);
        }
    }

    /** Without short waits each step can take a deadline, so only a new failure is run again, and only as far as it. */
    private void confirm(Started started, Execution doubtful, Consumer<FuzzFinding> report)
            throws DeviceUnavailableException {
        Scenario needed = failuresOf(doubtful).entrySet().stream()
                .filter(failure -> !findings.containsKey(failure.getKey()))
                .map(failure -> Shrinker.upTo(failure.getValue(), started.scenario(), doubtful.stepsTaken()))
                .max(Comparator.comparingInt(scenario -> scenario.steps().size()))
                .orElse(null);
        if (needed != null) {
            keep(started, executor.execute(needed, Pace.USUAL), report);
        }
    }

    private void keep(Started started, Execution execution, Consumer<FuzzFinding> report) {
        Map<Kind, Finding> failures = failuresOf(execution);
        for (Finding finding : execution.result().findings()) {
            if (!isFailure.test(finding)) {
                departures.add(finding.rule());
            }
        }
        if (failures.isEmpty()) {
            cleanRuns += execution.result().outcome() == Outcome.SKIPPED ? 0 : 1;
            return;
        }
        failures.keySet().stream().map(Kind::rule).distinct().forEach(rule -> violations.merge(rule, 1, Integer::sum));
        failures.forEach((kind, finding) -> {
            if (isWorthShrinking(kind)) {
                Scenario taken = Shrinker.upTo(finding, started.scenario(), execution.stepsTaken())
                        .titled("Breaks " + finding.rule().id());
                FuzzFinding whole = new FuzzFinding(nameOf(kind), finding, taken, execution, 0, 0);
                Unshrunk waiting = unshrunk.get(kind);
                if (waiting == null || whole.stepsAfterSetUp() < waiting.whole().stepsAfterSetUp()) {
                    unshrunk.put(kind, new Unshrunk(started, whole));
                    // Kept as it is for now, since the device may be lost or the time run out.
                    if (!timesShrunk.containsKey(kind)) {
                        findings.put(kind, whole);
                        report.accept(whole);
                    }
                }
            }
        });
    }

    public boolean hasUnshrunk() {
        return !unshrunk.isEmpty();
    }

    /** Shrinks and reruns one finding, those that are not known first, and reports it if it is now shown better. */
    public void shrinkNext(BooleanSupplier stop, Consumer<FuzzFinding> report) throws DeviceUnavailableException {
        Kind kind = Collections.min(
                unshrunk.keySet(),
                Comparator.comparing(Kind::known).thenComparing(each -> timesShrunk.getOrDefault(each, 0)));
        Unshrunk next = Objects.requireNonNull(unshrunk.remove(kind));
        FuzzFinding found = shrink(kind, next.started(), next.whole(), stop);
        if (timesShrunk.merge(kind, 1, Integer::sum) == 1
                || flaws(found) < flaws(Objects.requireNonNull(findings.get(kind)))) {
            findings.put(kind, found);
            report.accept(found);
        }
    }

    private boolean isWorthShrinking(Kind kind) {
        int times = timesShrunk.getOrDefault(kind, 0);
        return times == 0
                || (!kind.known()
                        && times < MOST_SHRINKS_PER_KIND
                        && flaws(Objects.requireNonNull(findings.get(kind))) > SHORT_ENOUGH);
    }

    /** The first finding of each kind. */
    private Map<Kind, Finding> failuresOf(Execution execution) {
        Map<Kind, Finding> failures = new LinkedHashMap<>();
        for (Finding finding : execution.result().findings()) {
            if (isFailure.test(finding)) {
                Symptom symptom = Symptom.of(finding);
                failures.putIfAbsent(
                        new Kind(finding.rule(), isKnown.test(finding), symptom.call(), symptom.got()), finding);
            }
        }
        return failures;
    }

    private String nameOf(Kind kind) {
        FuzzFinding earlier = findings.get(kind);
        long others = findings.keySet().stream()
                .filter(other -> other.rule().equals(kind.rule()))
                .count();
        return earlier != null ? earlier.name() : kind.rule().id() + (others == 0 ? "" : "-" + (others + 1));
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
        return violations.getOrDefault(rule, 0);
    }

    /** The {@code should} rules that the device departed from in a listed way. */
    public List<Rule> departures() {
        return List.copyOf(departures);
    }

    private FuzzFinding shrink(Kind kind, Started started, FuzzFinding whole, BooleanSupplier stop)
            throws DeviceUnavailableException {
        Scenario taken = whole.scenario();
        long endNs = System.nanoTime() + LONGEST_SHRINK.toNanos();
        AtomicInteger triesLeft = new AtomicInteger(kind.known() ? MOST_TRIES_TO_SHRINK_KNOWN : Integer.MAX_VALUE);
        Scenario shrunk = new Shrinker(
                        taken,
                        candidate -> triesLeft.getAndDecrement() > 0
                                && failuresOf(executor.execute(candidate, Pace.SHRINKING))
                                        .containsKey(kind),
                        () -> stop.getAsBoolean() || triesLeft.get() <= 0 || System.nanoTime() - endNs > 0)
                .of(started.choices(), fewer -> scenarios.expand(fewer, started.bias()));
        FuzzFinding small =
                rerun(kind, new Scenario(taken.title(), shrunk.needs(), shrunk.qps(), shrunk.steps()), whole, stop);
        return small.repeated() > 0 || shrunk.equals(taken) ? small : rerun(kind, taken, whole, stop);
    }

    private FuzzFinding rerun(Kind kind, Scenario scenario, FuzzFinding whole, BooleanSupplier stop)
            throws DeviceUnavailableException {
        Execution shown = whole.execution();
        Finding finding = whole.finding();
        int repeated = 0;
        int reruns = 0;
        for (; reruns < (kind.known() ? 1 : RERUNS) && !stop.getAsBoolean(); reruns++) {
            Execution execution = executor.execute(scenario, Pace.USUAL);
            Finding again = failuresOf(execution).get(kind);
            if (again != null) {
                shown = execution;
                finding = again;
                repeated++;
            }
        }
        return new FuzzFinding(whole.name(), finding, scenario, shown, repeated, reruns);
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
                + (found.program().text() == null ? 1000 : 0)
                + found.stepsAfterSetUp();
    }
}
