package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.export.Reproducer;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.run.Evidence;
import io.qpkit.internal.kit.run.RunResult;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.run.Timeouts;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Journal;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One run of a scenario, as the fuzzer needs it. It is plain data, so that a worker process can send it.
 *
 * @param stepsTaken how many of its steps were begun
 * @param rules those that it was judged by, even if it was skipped in the end
 * @param program the C that repeats its failure
 * @param obstacle why there is no such program
 */
public record Attempt(
        CaseResult result,
        int stepsTaken,
        List<Rule> rules,
        Set<Cell> cells,
        @Nullable String program,
        @Nullable String obstacle) {
    /** Whoever runs the fuzzer's scenarios. A {@code hasty} attempt has a short deadline, and gives no C. */
    public interface Maker {
        Attempt attempt(Scenario scenario, boolean hasty) throws DeviceUnavailableException;
    }

    public static final String ID = "fuzz";
    private static final Duration HASTY_DEADLINE = Duration.ofMillis(100);

    public static Maker by(Runner runner, @Nullable Journal journal) {
        Timeouts usual = runner.patience();
        Timeouts brief = usual.withDeadline(HASTY_DEADLINE);
        return (scenario, hasty) -> {
            RunResult trial = runner.trial(new Case(ID, scenario), hasty ? brief : usual, journal);
            return of(trial, hasty ? null : trial.evidence());
        };
    }

    /** For a case that ended with its process. */
    public static Attempt fatal(CaseResult result, int stepsTaken) {
        return new Attempt(
                result, stepsTaken, result.rules(), Set.of(), null, "the process died with the record of its calls");
    }

    @Nullable
    Rule broken() {
        return result.outcome() == Outcome.FAILED ? result.findings().get(0).rule() : null;
    }

    private static Attempt of(RunResult trial, @Nullable Evidence evidence) {
        String obstacle = evidence == null
                ? "no one call shows it"
                : Reproducer.obstacle(evidence).orElse(null);
        String program = evidence == null || obstacle != null
                ? null
                : Reproducer.of(evidence, trial.result().findings().get(0));
        return new Attempt(trial.result(), trial.stepsTaken(), trial.rules(), trial.cells(), program, obstacle);
    }
}
