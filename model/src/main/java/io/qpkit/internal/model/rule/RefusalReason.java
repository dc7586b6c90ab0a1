package io.qpkit.internal.model.rule;

import io.qpkit.rules.Rule;
import org.jspecify.annotations.Nullable;

/**
 * A reason for which a call has to be refused, or may be.
 *
 * @param why what in the call the rule applies to
 * @param accepted the outcome that an acceptance counts as; null if the rule lists none
 */
public record RefusalReason(Rule rule, String why, @Nullable String accepted) {
    /** Whether a device that accepts the call breaks the rule. */
    public boolean isBinding() {
        return accepted == null || !rule.admits(accepted);
    }

    /** Whether the rule lets a device refuse the call. */
    public boolean allowsRefusal() {
        return accepted == null || rule.admits(Outcome.REFUSED.outcome());
    }
}
