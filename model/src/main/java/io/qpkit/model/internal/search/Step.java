package io.qpkit.model.internal.search;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.model.internal.state.Context;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Move;
import java.util.List;
import java.util.function.Function;

/**
 * One observation, or one request or completion of it, as it applies to one state.
 *
 * @param check gives the states that follow, each with the rules that it breaks
 * @param otherwise for a state of which {@code check} gives none. It may be slow, and runs only if every state breaks a rule
 */
public record Step(
        Context before,
        Context after,
        Kind kind,
        Timing timing,
        Function<DeviceState, List<DeviceState>> check,
        Function<DeviceState, List<DeviceState>> otherwise) {
    public enum Kind {
        /** It adds a request, whose bytes no other queue uses. */
        POST,
        /** It changes nothing that the device does. */
        LOOK,
        /** A look that takes a completion: a state that has it keeps it, whatever the device does next. */
        COMPLETION,
        /** What it does may depend on how far the device has got. */
        OTHER
    }

    /** What the caller has waited for. */
    public enum Timing {
        NOTHING,
        /** All that needs no timer. */
        SETTLED,
        RESTING;

        /** Whether the device can still be in a state whose most pressing move is this. */
        boolean admits(Move.Urgency pending) {
            return this == NOTHING
                    || pending == Move.Urgency.OPTIONAL
                    || (this == SETTLED && pending == Move.Urgency.TIMED);
        }
    }

    List<DeviceState> apply(DeviceState state) {
        return Seq.map(check.apply(state.in(before)), next -> next.in(after));
    }

    List<DeviceState> applyAnyhow(DeviceState state) {
        List<DeviceState> next = apply(state);
        return next.isEmpty() ? Seq.map(otherwise.apply(state.in(before)), each -> each.in(after)) : next;
    }
}
