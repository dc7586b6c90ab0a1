package io.qpkit.internal.profile;

import io.qpkit.rules.Rule;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a driver is known to depart from a rule.
 *
 * @param outcome the listed outcome of a {@code should} rule; null where the driver breaks the rule outright
 * @param when the situations in which it shows
 * @param cases where it shows; null for anywhere
 * @param seen globs for the call that shows it, written {@code call arguments -> result}; empty for any call
 * @param sometimes whether it hangs on timing or on the link layer, so that its absence says nothing
 */
public record Departure(
        Rule rule,
        @Nullable String outcome,
        Condition when,
        @Nullable Globs cases,
        List<String> seen,
        boolean sometimes,
        Evidence evidence,
        String says,
        String source) {
    /** Whether it has shown in a run on the driver, or was only read from its source. */
    public enum Evidence {
        SEEN,
        READ
    }

    /** {@code call} is the one that showed the finding, as {@code seen} writes it. */
    public boolean explains(Rule broken, @Nullable String taken, Situation situation, String caseId, String call) {
        return rule.equals(broken)
                && Objects.equals(outcome, taken)
                && when.holdsIn(situation)
                && (cases == null || AfterResetIds.covers(cases, caseId))
                && (seen.isEmpty() || seen.stream().anyMatch(glob -> Globs.matches(glob, call)));
    }
}
