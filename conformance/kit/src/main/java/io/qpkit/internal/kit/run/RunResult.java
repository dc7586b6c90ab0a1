package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A case's result, with how far it got.
 *
 * @param doubtful whether a short wait could explain a failure, which was not tried again
 * @param evidence for each finding; all that was seen if no one judged call showed it
 */
public record RunResult(
        CaseResult result,
        int stepsTaken,
        int stepsLeftOut,
        List<Rule> rules,
        Set<Cell> cells,
        boolean doubtful,
        Function<Finding, Optional<Evidence>> evidence) {}
