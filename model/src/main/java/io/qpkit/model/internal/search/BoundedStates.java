package io.qpkit.model.internal.search;

import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Fifo;
import io.qpkit.model.internal.state.QueuePair;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Busy queues of sound requests, as two bounds: the device is somewhere between what its completions have shown and
 * {@code upper}, the state in which it has done them all. A completion may always be late, so {@code upper} alone judges
 * posts, polls and queries. Only an error, or a call such as a modify, needs the states in between. They are then listed
 * again or, if the queues have been too deep for that, given up for {@link GuessedStates}.
 *
 * @param shallow null once the queues are too deep to list
 * @param senders the QPs that have sent since the states were last listed
 * @param unseen those of them whose last message takes no receive, so that only an ACK or a wait shows it to have arrived
 */
record BoundedStates(
        DeviceRules rules, DeviceState upper, @Nullable Shallow shallow, Set<Integer> senders, Set<Integer> unseen)
        implements StateSet {
    /** The states of a queue grow with the square of its depth, and with the cube once it is flushed. */
    private static final int DEEP = 20;

    /** Each post makes every move of every state again. */
    private static final int MOST_AT_A_POST = 2_000;

    private static final int MOST_STEPS = 500;

    /** The last listing, and the steps since. */
    record Shallow(ListedStates start, Fifo<Step> steps) {}

    /** Empty if the states are better left as a list. */
    static Optional<StateSet> of(DeviceRules rules, ListedStates listed) {
        DeviceState upper = listed.resting().get(0);
        if (listed.hasOneEnd()) {
            Set<Integer> senders = new HashSet<>();
            listed.states().forEach(state -> senders.addAll(sendersIn(state)));
            if (isOrdered(upper, senders)) {
                return Optional.of(new BoundedStates(
                        rules, upper, isDeep(upper) ? null : new Shallow(listed, Fifo.empty()), senders, senders));
            }
        }
        return (isDeep(upper) || listed.states().size() > MOST_AT_A_POST) && upper.followsPeers()
                ? Optional.of(GuessedStates.of(rules, upper, listed.states()))
                : Optional.empty();
    }

    @Override
    public Result after(Step step) {
        List<DeviceState> results = step.kind() == Step.Kind.OTHER ? List.of() : step.applyAnyhow(upper);
        DeviceState next = results.size() == 1 ? results.get(0) : null;
        // Which outcome a post shows may depend on how full the queue is.
        if (next == null
                || (shallow != null
                        && (next.isViolated()
                                || (step.kind() == Step.Kind.POST && Course.hasNewOutcome(upper, next))))) {
            return ListedStates.after(unbounded(), step);
        }
        Violation first = next.isViolated() ? next.violations().get(0) : null;
        boolean overdue = step.timing() == Step.Timing.RESTING;
        if (first != null && first.mayMend() && !overdue) {
            return new Result(this, List.of());
        }
        if (first != null && overdue && !first.mayMend()) {
            // Work that is overdue may have stopped anywhere.
            return new Result(GuessedStates.separated(rules, next.withViolations(List.of())), List.of(first));
        }
        List<Integer> sending = sendersIn(next);
        Set<Integer> sent = new HashSet<>(senders);
        sent.addAll(sending);
        Course course = Course.from(rules, next.withViolations(List.of()), false);
        DeviceState end = course.end();
        if (!course.isOnlyOne() || end.unknown() != null || !isOrdered(end, sent)) {
            return first == null
                    ? ListedStates.after(unbounded(), step)
                    : new Result(GuessedStates.of(rules, end, List.of()), next.violations());
        }
        Set<Integer> doubted = new HashSet<>(unseen);
        if (receivesDue(end) > receivesDue(next)) {
            sending.forEach(doubted::remove);
        } else {
            doubted.addAll(sending);
        }
        if (overdue || isOver(end, step.timing() == Step.Timing.SETTLED ? Set.of() : doubted)) {
            return new Result(StateSet.of(rules, end), next.violations());
        }
        Shallow log = shallow == null || shallow.steps().size() == MOST_STEPS || isDeep(end)
                ? null
                : new Shallow(shallow.start(), shallow.steps().plus(step));
        return new Result(new BoundedStates(rules, end, log, sent, doubted), next.violations());
    }

    /** The states between the bounds, as far as they can be followed. */
    StateSet unbounded() {
        if (shallow == null) {
            return GuessedStates.of(rules, upper, List.of());
        }
        StateSet states = shallow.start();
        for (Step step : shallow.steps()) {
            states = ListedStates.after(states, step).next();
        }
        return states;
    }

    @Override
    public List<DeviceState> states() {
        return List.of(upper);
    }

    @Override
    public List<DeviceState> resting() {
        return states();
    }

    @Override
    public boolean mayBeBusy() {
        return true;
    }

    /** Whether the completions that were polled show that the device has done all its work. */
    private static boolean isOver(DeviceState state, Set<Integer> unseen) {
        return state.qps().stream()
                .allMatch(qp -> qp.sends().isEmpty()
                        && qp.sq().expected().isEmpty()
                        && ((qp.isReliable() && !state.isIwarp())
                                || (qp.rq().expected().isEmpty() && !unseen.contains(qp.index()))));
    }

    private static int receivesDue(DeviceState state) {
        return state.qps().stream().mapToInt(qp -> qp.rq().expected().size()).sum();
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
}
