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
 * @param missing whether something failed to come, as against coming wrong
 * @param field the member that a query got wrong
 */
public record Situation(
        @Nullable QpType type,
        @Nullable QpState state,
        @Nullable Boolean srq,
        @Nullable Boolean signaled,
        @Nullable Boolean setsState,
        boolean missing,
        @Nullable QpField field) {
    public static final Situation UNKNOWN = of(null, null, null);

    public static Situation of(@Nullable QpType type, @Nullable QpState state, @Nullable Boolean srq) {
        return new Situation(type, state, srq, null, null, false, null);
    }

    public Situation withSignaled(@Nullable Boolean value) {
        return new Situation(type, state, srq, value, setsState, missing, field);
    }

    public Situation withSetsState(boolean value) {
        return new Situation(type, state, srq, signaled, value, missing, field);
    }

    public Situation asMissing() {
        return new Situation(type, state, srq, signaled, setsState, true, field);
    }

    public Situation withField(QpField value) {
        return new Situation(type, state, srq, signaled, setsState, missing, value);
    }
}
