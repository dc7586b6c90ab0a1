package io.qpkit.internal.kit.fuzz;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.run.Evidence;
import io.qpkit.internal.kit.run.Pace;
import io.qpkit.internal.kit.run.RunResult;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Journal;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceUnavailableException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a scenario, as the fuzzer needs it.
 *
 * @param stepsTaken how many of its steps were begun
 * @param stepsLeftOut how many of those were not judged in full, because a QP had dropped out
 * @param rules those that it was judged by, even if it was skipped in the end
 * @param doubtful whether a short wait could explain one of its failures
 * @param programs one for each of the result's findings, made on demand since most findings are repeats
 */
public record Execution(
        CaseResult result,
        int stepsTaken,
        int stepsLeftOut,
        List<Rule> rules,
        Set<Cell> cells,
        boolean doubtful,
        @JsonDeserialize(contentAs = CProgram.class) List<Supplier<CProgram>> programs) {
    /** Whoever runs the fuzzer's scenarios. */
    public interface Executor {
        Execution execute(Scenario scenario, Pace pace) throws DeviceUnavailableException;

        /** An executor with several devices begins the scenario at once; this one runs it when the result is asked for. */
        default Pending start(Scenario scenario) {
            return () -> execute(scenario, Pace.SEARCHING);
        }
    }

    /** An execution that may not have ended yet. */
    public interface Pending {
        Execution await() throws DeviceUnavailableException;
    }

    public static Executor by(Runner runner, @Nullable Journal journal) {
        return (scenario, pace) -> {
            RunResult run = runner.run(new Case(Case.FUZZ, scenario), pace, journal);
            return new Execution(
                    run.result(),
                    run.stepsTaken(),
                    run.stepsLeftOut(),
                    run.rules(),
                    run.cells(),
                    run.doubtful(),
                    Seq.map(run.result().findings(), finding -> {
                        // Taken now, or a finding that is kept would keep its run's device and buffers.
                        Evidence evidence = run.evidence().apply(finding).orElse(null);
                        return () -> CProgram.of(evidence, finding);
                    }));
        };
    }

    /** For a case that ended with its process. */
    public static Execution fatal(CaseResult result, int stepsTaken) {
        CProgram none = new CProgram(null, "the process died with the record of its calls");
        return new Execution(
                result, stepsTaken, 0, result.rules(), Set.of(), false, Seq.map(result.findings(), finding -> none));
    }

    /** As plain data, which a worker process can send. */
    public Execution withProgramsMade() {
        return new Execution(
                result, stepsTaken, stepsLeftOut, rules, cells, doubtful, Seq.map(programs, Supplier::get));
    }

    public CProgram programOf(Finding finding) {
        return programs.get(result.findings().indexOf(finding)).get();
    }
}
