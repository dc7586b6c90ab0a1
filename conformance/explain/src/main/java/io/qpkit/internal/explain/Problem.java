package io.qpkit.internal.explain;

import io.qpkit.internal.model.rule.RefusalReason;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong with the values of a call.
 *
 * @param basis the rule or the code that says so
 * @param reason the model's reason; null for a check that only the kernel's core makes, or none does
 */
public record Problem(
        Weight weight,
        String cause,
        String basis,
        String mend,
        @Nullable RefusalReason reason) {
    public enum Weight {
        /** Every device has to refuse the call. */
        REFUSED,
        /** Some do. */
        MAY_BE_REFUSED,
        /** The call passes, and the QP will not work as it was meant to. */
        HARMFUL
    }

    public static Problem of(RefusalReason reason, String mend) {
        Weight weight =
                reason.isBinding() ? Weight.REFUSED : reason.allowsRefusal() ? Weight.MAY_BE_REFUSED : Weight.HARMFUL;
        return new Problem(weight, reason.why(), TextBlock.cite(reason.rule()), mend, reason);
    }
}
