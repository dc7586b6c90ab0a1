package io.qpkit.model.internal.rules.event;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.WorkQueue;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.WcStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** What a new completion does to its CQ: it may notify, and it may overrun. */
public final class CqEvents {
    private CqEvents() {}

    public static DeviceState add(DeviceState state, int index, Side side, ExpectedCompletion completion) {
        QueuePair qp = state.qp(index);
        DeviceState added = state.with(qp.yielding(side, completion));
        Cq cq = Objects.requireNonNull(qp.cq(side));
        Shared.CqState armed = state.shared().cqs().get(cq);
        if (qp.is(Control.Flag.PEER_UNSEEN) || armed == Shared.CqState.OVERRUN_AND_POLLED) {
            return added;
        }
        if (armed == Shared.CqState.OVERRUN) {
            return overrunPastSpareEntry(added, index, cq);
        }
        if (armed != null && state.context().foresees(() -> completion.missingOn(qp))) {
            // It may never be made, and then the next one notifies.
            return overrun(
                    added.with(added.shared().with(cq, null))
                            .raising(ExpectedEvent.notification(cq, RuleId.CQ_NOTIFY_NEXT)
                                    .asOptional()),
                    cq);
        }
        Optional<RuleId> notifies = armed == null
                ? Optional.empty()
                : notifyNext(armed).or(() -> notifyError(completion)).or(() -> notifySolicited(completion));
        return overrun(notifies.map(rule -> notified(added, cq, rule)).orElse(added), cq);
    }

    public static List<DeviceState> arm(DeviceState state, Observation.CqArmed call) {
        Cq cq = call.cq();
        if (state.shared().isOverrun(cq)) {
            return List.of(state);
        }
        List<DeviceState> states = new ArrayList<>();
        states.add(state.with(
                state.shared().with(cq, call.solicitedOnly() ? Shared.CqState.ARMED_SOLICITED : Shared.CqState.ARMED)));
        // Software keeps the wider of two requests, and hardware may keep the later.
        if (state.shared().cqs().get(cq) == Shared.CqState.ARMED) {
            states.add(state);
        }
        // Hardware counts a completion that nobody has polled as a new one.
        if (state.sumOn(cq, WorkQueue::completions) > 0) {
            states.add(notified(state, cq, RuleId.CQ_NOTIFY_NEXT));
        }
        return states;
    }

    /** {@code cq.notify.next}: any completion notifies a CQ that is armed for the next. */
    private static Optional<RuleId> notifyNext(Shared.CqState armed) {
        return Optional.of(RuleId.CQ_NOTIFY_NEXT).filter(rule -> armed == Shared.CqState.ARMED);
    }

    /** {@code cq.notify.error}: a failed completion counts as solicited. */
    private static Optional<RuleId> notifyError(ExpectedCompletion completion) {
        return Optional.of(RuleId.CQ_NOTIFY_ERROR)
                .filter(rule -> !completion.statuses().contains(WcStatus.SUCCESS));
    }

    /** {@code cq.notify.solicited} */
    private static Optional<RuleId> notifySolicited(ExpectedCompletion completion) {
        return Optional.of(RuleId.CQ_NOTIFY_SOLICITED)
                .filter(rule ->
                        completion.detail() != null && completion.detail().solicited());
    }

    /** {@code cq.notify.armed}: a notification disarms the CQ, and none comes without a cause. */
    static DeviceState notifyArmed(DeviceState state, Cq cq, boolean caused) {
        return state.check(
                RuleId.CQ_NOTIFY_ARMED, caused, rule -> Violation.of(rule, "no notification of " + state.label(cq)));
    }

    /** {@code cq.overrun}: with one completion too many the event is optional, since some rings have a spare entry. */
    private static DeviceState overrun(DeviceState state, Cq cq) {
        if (state.sumOn(cq, WorkQueue::completions) <= cq.cqe()) {
            return state;
        }
        Shared shared = count(state, cq, WorkQueue::expected) > cq.cqe()
                ? state.shared().excusing(cq).with(cq, Shared.CqState.OVERRUN)
                : state.shared();
        return state.with(shared.forgetting(overrunEvent(cq).asOptional()))
                .raising(overrunEvent(cq).asOptional());
    }

    /** Without those that the profile says will not be made. */
    private static long count(DeviceState state, Cq cq, Function<WorkQueue<?>, List<ExpectedCompletion>> which) {
        long count = 0;
        for (QueuePair qp : state.qps()) {
            for (Side side : Side.values()) {
                count += cq.equals(qp.cq(side))
                        ? which.apply(qp.queue(side)).stream()
                                .filter(one ->
                                        !one.isSilent() && !state.context().foresees(() -> one.missingOn(qp)))
                                .count()
                        : 0;
            }
        }
        return count;
    }

    /** An overrun CQ is unusable. Polled before its event came, it may have been emptied just in time. */
    public static DeviceState pollOverrun(DeviceState state, Cq cq) {
        return state.with(state.shared()
                .excusing(cq)
                .forgetting(overrunEvent(cq).asOptional())
                .with(cq, Shared.CqState.OVERRUN_AND_POLLED));
    }

    private static DeviceState overrunPastSpareEntry(DeviceState state, int index, Cq cq) {
        if (count(state, cq, WorkQueue::current) <= cq.cqe() + 1) {
            return state;
        }
        DeviceState lost = state.change(index, qp -> qp.with(Control.Flag.LOST_COMPLETION, true));
        ExpectedEvent optional = overrunEvent(cq).asOptional();
        return lost.shared().events().containsKey(optional)
                ? lost.with(lost.shared().taking(optional)).raising(overrunEvent(cq))
                : lost;
    }

    private static ExpectedEvent overrunEvent(Cq cq) {
        return ExpectedEvent.of(cq, EventType.CQ_ERR, RuleId.CQ_OVERRUN);
    }

    private static DeviceState notified(DeviceState state, Cq cq, RuleId rule) {
        return state.with(state.shared().with(cq, null)).raising(ExpectedEvent.notification(cq, rule));
    }
}
