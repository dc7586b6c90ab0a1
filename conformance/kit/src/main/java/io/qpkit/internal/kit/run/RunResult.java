package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A case's result, with how far it got.
 *
 * @param evidence present if a judged call ended it
 */
public record RunResult(
        CaseResult result,
        int stepsTaken,
        List<Rule> rules,
        Set<Cell> cells,
        @Nullable Evidence evidence) {}
