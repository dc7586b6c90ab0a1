package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.model.internal.state.SharedReceiveQueue;
import io.qpkit.model.internal.state.Side;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.WcStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a new completion does to its CQ: it may notify, and it may overrun. */
public final class Completions {
    private Completions() {}

    public static DeviceState add(DeviceState world, int index, Side side, ExpectedCompletion due) {
        QueuePair qp = world.qp(index);
        DeviceState added = world.with(
                side == Side.SEND
                        ? qp.withSq(qp.sq().yielding(due))
                        : qp.withRq(qp.rq().yielding(due)));
        Cq cq = Objects.requireNonNull(qp.cq(side));
        Shared.CqState state = world.shared().cqs().get(cq);
        if (isOverrun(world, cq)) {
            return state == Shared.CqState.OVERRUN ? pastTheSpareEntry(added, index, cq) : added;
        }
        DeviceState notified = state == null ? added : notify(added, cq, state, due);
        return dueOn(added, cq).size() > cq.cqe() ? overrun(notified, cq) : notified;
    }

    /** Every unpolled completion of the queues that feed the CQ. */
    public static List<ExpectedCompletion> dueOn(DeviceState world, Cq cq) {
        List<ExpectedCompletion> due = new ArrayList<>();
        for (QueuePair qp : world.qps()) {
            for (Side side : Side.values()) {
                if (cq.equals(qp.cq(side))) {
                    due.addAll(qp.queue(side).due());
                }
            }
        }
        return due;
    }

    public static boolean isOverrun(DeviceState world, @Nullable Cq cq) {
        Shared.CqState state = cq == null ? null : world.shared().cqs().get(cq);
        return state == Shared.CqState.OVERRUN || state == Shared.CqState.OVERRUN_AND_POLLED;
    }

    /** Takes the QP's next receive, from its own queue or its SRQ, whose limit may then fire. */
    static DeviceState takeReceive(DeviceState world, int index) {
        QueuePair qp = world.qp(index);
        Srq srq = qp.init().srq();
        List<RecvWr> left = Seq.drop(world.receives(qp), 1);
        if (srq == null || !qp.rq().entries().isEmpty()) {
            return world.with(qp.withRq(qp.rq().withEntries(left)));
        }
        SharedReceiveQueue model = world.shared().srq(srq).withEntries(left);
        return left.size() < model.limit()
                ? world.with(world.shared().with(srq, model.withLimit(0)))
                        .raising(ExpectedEvent.of(srq, EventType.SRQ_LIMIT_REACHED, RuleId.SRQ_LIMIT))
                : world.with(world.shared().with(srq, model));
    }

    /** The QP takes its next receive from its SRQ, and keeps it for the next message. */
    static DeviceState holdReceive(DeviceState world, int index) {
        List<RecvWr> held = world.receives(world.qp(index)).subList(0, 1);
        return takeReceive(world, index).change(index, qp -> qp.withRq(qp.rq().withEntries(held)));
    }

    /** As {@link #takeReceive}, but the limit may wait for the next receive. */
    static List<DeviceState> takeFailedReceive(Context context, DeviceState world, int index) {
        DeviceState taken = takeReceive(world, index);
        Srq srq = world.qp(index).init().srq();
        if (srq == null
                || taken.shared().srq(srq).limit() == world.shared().srq(srq).limit()) {
            return List.of(taken);
        }

        SharedReceiveQueue stillArmed =
                world.shared().srq(srq).withEntries(taken.shared().srq(srq).entries());
        return Seq.concat(
                taken.taking(context.laws().note(RuleId.SRQ_LIMIT_FAILED_RECEIVE, Outcome.RAISED)),
                world.with(world.shared().with(srq, stillArmed))
                        .taking(context.laws().note(RuleId.SRQ_LIMIT_FAILED_RECEIVE, Outcome.MISSING)));
    }

    private static DeviceState notify(DeviceState world, Cq cq, Shared.CqState armed, ExpectedCompletion due) {
        RuleId law;
        if (armed == Shared.CqState.ARMED) {
            law = RuleId.CQ_NOTIFY_NEXT;
        } else if (!due.statuses().contains(WcStatus.SUCCESS)) {
            law = RuleId.CQ_NOTIFY_ERROR;
        } else if (due.detail() != null && due.detail().solicited()) {
            law = RuleId.CQ_NOTIFY_SOLICITED;
        } else {
            return world;
        }
        return world.with(world.shared().with(cq, null)).raising(ExpectedEvent.notification(cq, law));
    }

    /** The event that a CQ may raise when it holds one completion too many: some rings have a spare entry. */
    public static ExpectedEvent possibleOverrun(Cq cq) {
        return ExpectedEvent.of(cq, EventType.CQ_ERR, RuleId.CQ_OVERRUN).asOptional();
    }

    private static DeviceState overrun(DeviceState world, Cq cq) {
        return world.with(world.shared().excusing(cq).with(cq, Shared.CqState.OVERRUN))
                .raising(possibleOverrun(cq));
    }

    private static DeviceState pastTheSpareEntry(DeviceState world, int index, Cq cq) {
        if (dueOn(world, cq).stream().filter(due -> !due.stale()).count() <= cq.cqe() + 1) {
            return world;
        }
        DeviceState lost = world.change(index, qp -> qp.with(Control.Flag.LOST_COMPLETION, true));
        return lost.shared().events().containsKey(possibleOverrun(cq))
                ? lost.with(lost.shared().taking(possibleOverrun(cq)))
                        .raising(ExpectedEvent.of(cq, EventType.CQ_ERR, RuleId.CQ_OVERRUN))
                : lost;
    }
}
