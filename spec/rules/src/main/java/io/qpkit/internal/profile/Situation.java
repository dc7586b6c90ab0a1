package io.qpkit.internal.profile;

import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import org.jspecify.annotations.Nullable;

/**
 * What held when a rule was broken. A null member does not apply, or is not known.
 *
 * @param state the QP's state before the call
 * @param srq whether the QP takes its receives from an SRQ
 * @param signaled whether the send asked for a completion
 * @param setsState whether the modify had {@code IBV_QP_STATE} in its mask
 * @param field the member that a query got wrong
 */
public record Situation(
        @Nullable QpType type,
        @Nullable QpState state,
        @Nullable Boolean srq,
        @Nullable Boolean signaled,
        @Nullable Boolean setsState,
        @Nullable QpField field) {
    public static final Situation UNKNOWN = new Situation(null, null, null, null, null, null);

    public Situation withSignaled(@Nullable Boolean value) {
        return new Situation(type, state, srq, value, setsState, field);
    }

    public Situation withSetsState(boolean value) {
        return new Situation(type, state, srq, signaled, value, field);
    }

    public Situation withField(QpField value) {
        return new Situation(type, state, srq, signaled, setsState, value);
    }
}
