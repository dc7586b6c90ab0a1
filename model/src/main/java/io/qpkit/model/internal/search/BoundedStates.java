package io.qpkit.model.internal.search;

import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Fifo;
import io.qpkit.model.internal.state.Memory;
import io.qpkit.model.internal.state.Move;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Busy queues as two bounds: the device is somewhere between what its completions have shown and {@code upper}, the
 * state in which it has done all that it can. A completion may always be late, so {@code upper} alone judges posts,
 * polls and queries. Only a call such as a modify, or an error, needs the states in between. They are listed again from
 * {@code shallow} if the queues were never deep. Otherwise {@code upper} stays as one possibility, and when the device
 * shows another, its QPs are judged each by itself.
 *
 * @param shallow null once the queues are too deep to list
 * @param certain every state between the bounds leads to {@code upper}
 * @param senders the QPs that have sent since the states were last listed
 */
record BoundedStates(
        DeviceRules rules, DeviceState upper, @Nullable Shallow shallow, boolean certain, Set<Integer> senders)
        implements StateSet {
    /** The states of a queue grow with the square of its depth, and with the cube once it is flushed. */
    private static final int DEEP = 20;

    private static final int MOST_STEPS = 500;
    private static final String TOO_MANY = "the requests in flight can be in too many states";

    /** The last listing, and the steps since. */
    record Shallow(ListedStates start, Fifo<Step> steps) {}

    /** Empty if the states are better left as a list. */
    static Optional<BoundedStates> of(DeviceRules rules, ListedStates listed) {
        DeviceState upper = listed.resting().get(0);
        Set<Integer> senders = new HashSet<>();
        listed.states().forEach(state -> senders.addAll(sendersIn(state)));
        boolean certain = listed.hasOneEnd() && isOrdered(upper, senders);
        if (isDeep(upper)) {
            return upper.followsPeers()
                    ? Optional.of(new BoundedStates(rules, upper, null, certain, senders))
                    : Optional.empty();
        }
        return certain
                ? Optional.of(new BoundedStates(rules, upper, new Shallow(listed, Fifo.empty()), true, senders))
                : Optional.empty();
    }

    /** One possibility, where there are too many to list. */
    static StateSet guessing(DeviceRules rules, DeviceState start) {
        return new BoundedStates(rules, start, null, false, Set.of()).advanced(start, false, null);
    }

    @Override
    public Result after(Step step) {
        DeviceState from = step.timing() == Step.Timing.RESTING ? resting().get(0) : upper;
        List<DeviceState> results = step.applyAnyhow(from);
        DeviceState next =
                results.stream().filter(each -> !each.isViolated()).findFirst().orElse(results.get(0));
        boolean commutes = certain && step.kind() != Step.Kind.OTHER && results.size() == 1;
        if (shallow != null) {
            // Which outcome a post shows may depend on how full the queue is.
            boolean plain =
                    commutes && !next.isViolated() && !(step.kind() == Step.Kind.POST && hasNewOutcome(from, next));
            StateSet advanced = plain ? advanced(next, true, step) : null;
            return advanced instanceof ListedStates || (advanced instanceof BoundedStates bounded && bounded.certain)
                    ? new Result(advanced, List.of())
                    : listAfter(listed(), step);
        }
        if (!next.isViolated()) {
            return new Result(advanced(next, commutes, step), List.of());
        }
        Violation first = next.violations().get(0);
        if (!certain) {
            return separated(upper).after(step);
        }
        if (first.mayMend() && step.timing() != Step.Timing.RESTING) {
            return new Result(this, List.of());
        }
        DeviceState corrected = next.withViolations(List.of());
        // Work that is overdue may have stopped anywhere.
        return step.timing() == Step.Timing.RESTING && !first.mayMend()
                ? new Result(separated(corrected), List.of(first))
                : new Result(advanced(corrected, commutes, step), next.violations());
    }

    /** The states between the bounds, if the queues were never deep. */
    StateSet listed() {
        if (shallow == null) {
            return this;
        }
        StateSet states = shallow.start();
        for (Step step : shallow.steps()) {
            states = listAfter(states, step).next();
        }
        return states;
    }

    @Override
    public List<DeviceState> states() {
        return List.of(upper);
    }

    @Override
    public List<DeviceState> resting() {
        DeviceState state = upper;
        for (Move move = certain ? null : nextMove(rules.moves().apply(state), true);
                move != null;
                move = nextMove(rules.moves().apply(state), true)) {
            state = move.state();
        }
        return List.of(state);
    }

    @Override
    public boolean mayBeBusy() {
        return true;
    }

    private static Result listAfter(StateSet states, Step step) {
        return states instanceof ListedStates listed ? listed.listAfter(step) : states.after(step);
    }

    private StateSet separated(DeviceState state) {
        return StateSet.of(rules, rules.separated().apply(state, TOO_MANY));
    }

    private StateSet advanced(DeviceState start, boolean wasCertain, @Nullable Step step) {
        Set<Integer> sent = new HashSet<>(senders);
        sent.addAll(sendersIn(start));
        DeviceState state = start;
        List<Move> moves = rules.moves().apply(state);
        boolean routine = wasCertain;
        for (Move move = nextMove(moves, false);
                move != null && state.unknown() == null;
                move = nextMove(moves, false)) {
            routine &= moves.stream().noneMatch(other -> other.urgency() == Move.Urgency.OPTIONAL);
            state = move.state();
            moves = rules.moves().apply(state);
        }
        routine = routine
                && moves.isEmpty()
                && state.isRoutine()
                && !hasNewOutcome(start, state)
                && isOrdered(state, sent);
        boolean boundsMeet = routine
                ? (step != null && step.timing() == Step.Timing.RESTING)
                        || state.qps().stream().allMatch(BoundedStates::isAcknowledged)
                : state.qps().stream()
                        .allMatch(qp -> qp.state() == QpState.RESET
                                && qp.sq().expected().isEmpty()
                                && qp.rq().expected().isEmpty());
        if (state.unknown() != null || !state.followsPeers() || boundsMeet) {
            return StateSet.of(rules, routine ? state : state.with(Memory.EMPTY));
        }
        boolean listable = shallow != null && step != null && shallow.steps().size() < MOST_STEPS && !isDeep(state);
        return new BoundedStates(
                rules,
                state,
                listable && shallow != null && step != null
                        ? new Shallow(shallow.start(), shallow.steps().plus(step))
                        : null,
                routine,
                sent);
    }

    /** Emptying the queues first keeps each move short. Without {@code timers}, a retry is made only if it succeeds. */
    private static @Nullable Move nextMove(List<Move> moves, boolean timers) {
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
        return state.qps().stream()
                .mapToInt(qp -> qp.sends().size() + qp.transport().wire().size())
                .sum();
    }

    private static boolean isAcknowledged(QueuePair qp) {
        return qp.type() == QpType.RC
                && qp.sends().isEmpty()
                && qp.sq().expected().isEmpty();
    }

    private static boolean isDeep(DeviceState state) {
        return state.qps().stream()
                        .mapToInt(qp -> qp.sends().size() + qp.sq().expected().size())
                        .sum()
                > DEEP;
    }

    /** Senders that feed the same receives may take them in any order. */
    private static boolean isOrdered(DeviceState state, Set<Integer> senders) {
        return senders.size() <= 1
                || (state.shared().srqs().isEmpty()
                        && state.qps().stream().noneMatch(qp -> qp.type().isDatagram()));
    }

    private static List<Integer> sendersIn(DeviceState state) {
        return state.qps().stream()
                .filter(qp -> !qp.sends().isEmpty() || !qp.transport().wire().isEmpty())
                .map(QueuePair::index)
                .toList();
    }

    private static boolean hasNewOutcome(DeviceState before, DeviceState after) {
        return after.hits().beyond(before.hits(), after.context().rules()).stream()
                .anyMatch(hit -> hit.outcome() != null);
    }
}
