package io.qpkit.internal.kit.bugs;

import io.qpkit.internal.kit.fuzz.CProgram;
import io.qpkit.internal.kit.fuzz.Execution;
import io.qpkit.internal.kit.fuzz.FuzzFinding;
import io.qpkit.internal.kit.fuzz.Shrinker;
import io.qpkit.internal.kit.result.Bug;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.run.Pace;
import io.qpkit.internal.kit.run.Symptom;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.ScenarioText;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs one bug on its device again: shrinks its scenario, checks that the result repeats, and varies it. */
public final class Investigation {
    /**
     * The device, and what is expected of it.
     *
     * @param width how many scenarios it can run at once
     * @param isFailure false of what the profile lists, and of a mere warning
     * @param mayCrash whether nothing is lost if the device's kernel crashes
     */
    public record Bench(
            Execution.Executor executor,
            int width,
            Set<QpType> types,
            Predicate<Finding> isFailure,
            boolean mayCrash) {}

    /** A scenario, and the last of its runs that showed the bug. */
    private record Repeated(Scenario scenario, @Nullable Execution shown, int times, int runs) {}

    private static final int RERUNS = 3;

    /** The rest of the time is for the reruns and the variations. */
    private static final double SHARE_FOR_SHRINKING = 0.55;

    private final Bench bench;
    private final Bug bug;
    private final Symptom symptom;
    private final long startNs = System.nanoTime();
    private final Duration time;

    /** However short the {@code time}, the scenario is run once, since C is written from a run. */
    public Investigation(Bench bench, Bug bug, Duration time) {
        this.bench = bench;
        this.bug = bug;
        this.symptom = Symptom.of(bug.finding());
        this.time = time;
    }

    /** For a bug that is not to be run again. */
    public static Bug unshrunk(Bug bug, Scenario scenario, String why) {
        return bug.shown(
                bug.shownBy(),
                bug.finding(),
                bug.where(),
                new Bug.Reproduction(ScenarioText.of(scenario), null, why, 0, 0, false));
    }

    /** {@code failing} is the scenario of the case that shows the bug, and {@code first} what became of it. */
    public Bug shrink(Scenario failing, CaseResult first) throws DeviceUnavailableException {
        if (!mayChange(failing)) {
            return described(bug, repeat(failing), false);
        }
        Scenario cut = Shrinker.upTo(bug.finding(), failing, failing.steps().size());
        Set<Rule> broken = Set.copyOf(Seq.concat(bug.rules(), Seq.map(first.findings(), Finding::rule)));
        Scenario shortest = new Shrinker(
                        cut, candidate -> showsQuickly(candidate, broken), () -> hasUsed(SHARE_FOR_SHRINKING))
                .shortest();
        boolean finished = !hasUsed(SHARE_FOR_SHRINKING);
        Repeated repeated = repeat(shortest);
        // A short deadline can pass on a busy device, and a race can be lost.
        if (repeated.shown() == null && !shortest.equals(failing)) {
            repeated = repeat(failing);
            finished = false;
        }
        return vary(described(bug, repeated, finished), repeated.scenario());
    }

    /** For a bug that the fuzzer found. It reruns only what it has shrunk. */
    public static Bug shrunk(Bug bug, FuzzFinding found) {
        return found.reruns() == 0
                ? unshrunk(bug, found.scenario(), FuzzFinding.NOT_RUN_AGAIN)
                : described(
                        bug, new Repeated(found.scenario(), found.execution(), found.repeated(), found.reruns()), true);
    }

    /** Adds where it shows. That a variation passes says nothing of a bug that does not always show. */
    public Bug vary(Bug shrunk, Scenario scenario) throws DeviceUnavailableException {
        Bug.Reproduction made = Objects.requireNonNull(shrunk.reproduction());
        return made.repeated() < Math.max(1, made.reruns()) || races(scenario) || !mayChange(scenario)
                ? shrunk
                : shrunk.shown(shrunk.shownBy(), shrunk.finding(), where(scenario, made.shrunk()), made);
    }

    /** Without its bind, an invalidation meets a window that is not bound, which crashes a kernel with rxe. */
    private boolean mayChange(Scenario scenario) {
        return bench.mayCrash()
                || scenario.steps().stream()
                        .flatMap(step -> step.requests().stream())
                        .filter(request -> request.has(Keys.MW) || request.has(Keys.REMOTE_MW))
                        .map(request -> request.get(Keys.OPCODE, WrOpcode.SEND))
                        .noneMatch(opcode -> opcode == WrOpcode.LOCAL_INV || opcode == WrOpcode.SEND_WITH_INV);
    }

    private static boolean races(Scenario scenario) {
        return scenario.steps().stream().anyMatch(step -> step.verb() == Verb.RACE);
    }

    /** A candidate that departs from other rules before it fails may have got there through another bug. */
    private boolean showsQuickly(Scenario candidate, Set<Rule> broken) throws DeviceUnavailableException {
        // A race that is won once may have been won by luck.
        for (int run = 0; run < (races(candidate) ? RERUNS : 1); run++) {
            Execution tried = bench.executor().execute(candidate, Pace.SHRINKING);
            Finding same = sameSymptom(tried).orElse(null);
            if (same == null
                    || tried.result().findings().stream()
                            .anyMatch(other ->
                                    !broken.contains(other.rule()) && Sighting.step(other) < Sighting.step(same))) {
                return false;
            }
        }
        return true;
    }

    private Repeated repeat(Scenario scenario) throws DeviceUnavailableException {
        List<Execution> runs = run(Collections.nCopies(RERUNS, scenario), 1);
        List<Execution> shown = runs.stream()
                .filter(run -> findingOf(bug, run).filter(bench.isFailure()).isPresent())
                .sorted(Comparator.comparing(run -> sameSymptom(run).isEmpty()))
                .toList();
        return new Repeated(scenario, shown.isEmpty() ? null : shown.get(0), shown.size(), runs.size());
    }

    /** Runs the first so many whatever the time, and the others while it lasts. */
    private List<Execution> run(List<Scenario> scenarios, int least) throws DeviceUnavailableException {
        List<Execution> runs = new ArrayList<>();
        Queue<Execution.Pending> underWay = new ArrayDeque<>();
        for (Scenario scenario : scenarios) {
            if (underWay.size() == bench.width()) {
                runs.add(underWay.remove().await());
            }
            if (runs.size() + underWay.size() >= least && hasUsed(1)) {
                break;
            }
            underWay.add(bench.executor().start(scenario));
        }
        for (Execution.Pending pending : underWay) {
            runs.add(pending.await());
        }
        return runs;
    }

    private static Bug described(Bug bug, Repeated repeated, boolean shrunk) {
        Execution shown = repeated.shown();
        Finding finding = shown == null ? null : findingOf(bug, shown).orElse(null);
        CProgram program = shown == null || finding == null
                ? new CProgram(null, "it did not show again")
                : shown.programOf(finding);
        return bug.shown(
                bug.shownBy(),
                finding == null ? bug.finding() : finding,
                bug.where(),
                new Bug.Reproduction(
                        ScenarioText.of(repeated.scenario().titled(bug.title())),
                        program.text(),
                        program.whyNone(),
                        repeated.times(),
                        repeated.runs(),
                        shrunk));
    }

    /** Unless the scenario is the shortest, its states and options may be those of steps that do not matter. */
    private List<String> where(Scenario scenario, boolean shortest) throws DeviceUnavailableException {
        List<Variation> variations = Variations.of(scenario, bench.types()).stream()
                .filter(each -> shortest || each.kind() == Variation.Kind.TYPE || each.kind() == Variation.Kind.OPCODE)
                .toList();
        List<Variation> others = variations.stream()
                .filter(each -> !each.scenario().equals(scenario))
                .toList();
        List<Execution> runs = run(Seq.map(others, Variation::scenario), 0);
        Map<Variation, Boolean> shows = new LinkedHashMap<>();
        for (Variation variation : variations) {
            int at = others.indexOf(variation);
            if (at < 0) {
                shows.put(variation, true);
            } else if (at < runs.size()) {
                showsIn(runs.get(at), variation).ifPresent(yes -> shows.put(variation, yes));
            }
        }
        return Where.of(Where.typesIn(bug.where()), shows);
    }

    /** Empty if the run says neither. */
    private Optional<Boolean> showsIn(Execution run, Variation variation) {
        CaseResult result = run.result();
        Optional<Finding> first =
                result.findings().stream().filter(bench.isFailure()).findFirst();
        if (first.isPresent()) {
            return first.filter(finding -> bug.rules().contains(finding.rule())).map(finding -> true);
        }
        boolean tried = !variation.kind().needsRule()
                || result.rules().contains(bug.finding().rule());
        return tried && result.ranToItsEnd() ? Optional.of(false) : Optional.empty();
    }

    private Optional<Finding> sameSymptom(Execution run) {
        return findingOf(bug, run)
                .filter(finding ->
                        bench.isFailure().test(finding) && Symptom.of(finding).equals(symptom));
    }

    /** Which end of a connection shows a failure first can differ from run to run, so the same rule will do. */
    private static Optional<Finding> findingOf(Bug bug, Execution run) {
        Symptom wanted = Symptom.of(bug.finding());
        return run.result().findings().stream()
                .filter(each -> wanted.isKernelReport()
                        ? Symptom.of(each).equals(wanted)
                        : each.rule().equals(bug.finding().rule()))
                .min(Comparator.comparing(each -> !Symptom.of(each).equals(wanted)));
    }

    private boolean hasUsed(double share) {
        return System.nanoTime() - startNs >= time.toNanos() * share;
    }
}
