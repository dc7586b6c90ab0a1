package io.qpkit.internal.kit.result;

import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One case's result.
 *
 * @param rules those that the device was judged by, sorted by id
 * @param cells the cells of the transition table in which a modify was judged
 * @param findings the failure first, if there is one, then the warnings
 * @param skipReason present exactly when the case was skipped
 */
public record CaseResult(
        String id,
        String title,
        Outcome outcome,
        List<Rule> rules,
        Set<Cell> cells,
        List<Finding> findings,
        List<Choice> choices,
        @Nullable String skipReason,
        Duration time) {
    public CaseResult {
        rules = List.copyOf(rules);
        cells = Set.copyOf(cells);
        findings = List.copyOf(findings);
        choices = List.copyOf(choices);
    }

    /** A skip or a violation ends a case; a departure that its rule lists does not. */
    public boolean ranToItsEnd() {
        return outcome != Outcome.SKIPPED && findings.stream().allMatch(finding -> finding.outcome() != null);
    }
}
