package io.qpkit.model.internal.search;

import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Move;
import io.qpkit.model.internal.state.QueuePair;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way in which the device does all that it can from a state.
 *
 * @param forced whether the device had no move that it could leave out, and has none left
 */
record Course(DeviceState start, DeviceState end, boolean forced) {
    /** Without {@code timers}, a retry is made only if it succeeds. */
    static Course from(DeviceRules rules, DeviceState start, boolean timers) {
        DeviceState state = start;
        List<Move> moves = rules.moves().apply(state);
        boolean forced = true;
        for (Move move = next(moves, timers); move != null && state.unknown() == null; move = next(moves, timers)) {
            forced &= moves.stream().noneMatch(other -> other.urgency() == Move.Urgency.OPTIONAL);
            state = move.state();
            moves = rules.moves().apply(state);
        }
        return new Course(start, state, forced && moves.isEmpty());
    }

    /** Whether every other way ends in the same state, with nothing having failed. */
    boolean isOnlyOne() {
        return forced && end.isRoutine() && !hasNewOutcome(start, end);
    }

    static boolean hasNewOutcome(DeviceState before, DeviceState after) {
        return after.hits().beyond(before.hits(), after.context().rules()).stream()
                .anyMatch(hit -> hit.outcome() != null);
    }

    /** Emptying the queues first keeps each move short. */
    private static @Nullable Move next(List<Move> moves, boolean timers) {
        Move next = null;
        for (Move move : moves) {
            boolean due = move.urgency() == Move.Urgency.PROMPT
                    || (move.urgency() == Move.Urgency.TIMED
                            && (timers || move.state().isRoutine()));
            next = due && (next == null || backlog(move.state()) < backlog(next.state())) ? move : next;
        }
        return next;
    }

    private static int backlog(DeviceState state) {
        int requests = 0;
        for (QueuePair qp : state.qps()) {
            requests += qp.sends().size() + qp.transport().wire().size();
        }
        return requests;
    }
}
