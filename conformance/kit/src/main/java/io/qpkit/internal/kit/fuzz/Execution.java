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
 * @param whyNoC why there is no such program
 */
public record Execution(
        CaseResult result,
        int stepsTaken,
        List<Rule> rules,
        Set<Cell> cells,
        @Nullable String program,
        @Nullable String whyNoC) {
    /** Whoever runs the fuzzer's scenarios. A {@code shortDeadline} attempt has a short deadline, and gives no C. */
    public interface Executor {
        Execution execute(Scenario scenario, boolean shortDeadline) throws DeviceUnavailableException;

        /** An executor with several devices begins the scenario at once; this one runs it when the result is asked for. */
        default Pending start(Scenario scenario) {
            return () -> execute(scenario, false);
        }
    }

    /** An execution that may not have ended yet. */
    public interface Pending {
        Execution await() throws DeviceUnavailableException;
    }

    public static final String ID = "fuzz";
    private static final Duration SHORT_DEADLINE = Duration.ofMillis(100);

    public static Executor by(Runner runner, @Nullable Journal journal) {
        Timeouts usual = runner.patience();
        Timeouts brief = usual.withDeadline(SHORT_DEADLINE);
        return (scenario, shortDeadline) -> {
            RunResult run = runner.trial(new Case(ID, scenario), shortDeadline ? brief : usual, journal);
            return of(run, shortDeadline ? null : run.evidence());
        };
    }

    /** For a case that ended with its process. */
    public static Execution fatal(CaseResult result, int stepsTaken) {
        return new Execution(
                result, stepsTaken, result.rules(), Set.of(), null, "the process died with the record of its calls");
    }

    @Nullable
    Rule broken() {
        return result.outcome() == Outcome.FAILED ? result.findings().get(0).rule() : null;
    }

    private static Execution of(RunResult run, @Nullable Evidence evidence) {
        String whyNoC = evidence == null
                ? "no one call shows it"
                : Reproducer.obstacle(evidence).orElse(null);
        String program = evidence == null || whyNoC != null
                ? null
                : Reproducer.of(evidence, run.result().findings().get(0));
        return new Execution(run.result(), run.stepsTaken(), run.rules(), run.cells(), program, whyNoC);
    }
}
