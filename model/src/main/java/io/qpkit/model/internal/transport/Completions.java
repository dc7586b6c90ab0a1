package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Way;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.Due;
import io.qpkit.model.internal.state.DueEvent;
import io.qpkit.model.internal.state.QpModel;
import io.qpkit.model.internal.state.Seq;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.SrqModel;
import io.qpkit.model.internal.state.World;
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

    public static World add(World world, int index, Side side, Due due) {
        QpModel qp = world.qp(index);
        World added = world.with(
                side == Side.SEND
                        ? qp.withSq(qp.sq().yielding(due))
                        : qp.withRq(qp.rq().yielding(due)));
        Cq cq = Objects.requireNonNull(qp.cq(side));
        Shared.CqState state = world.shared().cqs().get(cq);
        if (isOverrun(world, cq)) {
            return state == Shared.CqState.OVERRUN ? pastTheSpareEntry(added, index, cq) : added;
        }
        World notified = state == null ? added : notify(added, cq, state, due);
        return dueOn(added, cq).size() > cq.cqe() ? overrun(notified, cq) : notified;
    }

    /** Every unpolled completion of the queues that feed the CQ. */
    public static List<Due> dueOn(World world, Cq cq) {
        List<Due> due = new ArrayList<>();
        for (QpModel qp : world.qps()) {
            for (Side side : Side.values()) {
                if (cq.equals(qp.cq(side))) {
                    due.addAll(qp.queue(side).due());
                }
            }
        }
        return due;
    }

    public static boolean isOverrun(World world, @Nullable Cq cq) {
        Shared.CqState state = cq == null ? null : world.shared().cqs().get(cq);
        return state == Shared.CqState.OVERRUN || state == Shared.CqState.OVERRUN_AND_POLLED;
    }

    /** Takes the QP's next receive, from its own queue or its SRQ, whose limit may then fire. */
    static World takeReceive(World world, int index) {
        QpModel qp = world.qp(index);
        Srq srq = qp.init().srq();
        List<RecvWr> left = Seq.drop(world.receives(qp), 1);
        if (srq == null || !qp.rq().entries().isEmpty()) {
            return world.with(qp.withRq(qp.rq().withEntries(left)));
        }
        SrqModel model = world.shared().srq(srq).withEntries(left);
        return left.size() < model.limit()
                ? world.with(world.shared().with(srq, model.withLimit(0)))
                        .raising(DueEvent.of(srq, EventType.SRQ_LIMIT_REACHED, Law.SRQ_LIMIT))
                : world.with(world.shared().with(srq, model));
    }

    /** The QP takes its next receive from its SRQ, and keeps it for the next message. */
    static World holdReceive(World world, int index) {
        List<RecvWr> held = world.receives(world.qp(index)).subList(0, 1);
        return takeReceive(world, index).change(index, qp -> qp.withRq(qp.rq().withEntries(held)));
    }

    /** As {@link #takeReceive}, but the limit may wait for the next receive. */
    static List<World> takeFailedReceive(Context context, World world, int index) {
        World taken = takeReceive(world, index);
        Srq srq = world.qp(index).init().srq();
        if (srq == null
                || taken.shared().srq(srq).limit() == world.shared().srq(srq).limit()) {
            return List.of(taken);
        }

        SrqModel stillArmed =
                world.shared().srq(srq).withEntries(taken.shared().srq(srq).entries());
        return Seq.concat(
                taken.taking(context.laws().note(Law.SRQ_LIMIT_FAILED_RECEIVE, Way.RAISED)),
                world.with(world.shared().with(srq, stillArmed))
                        .taking(context.laws().note(Law.SRQ_LIMIT_FAILED_RECEIVE, Way.MISSING)));
    }

    private static World notify(World world, Cq cq, Shared.CqState armed, Due due) {
        Law law;
        if (armed == Shared.CqState.ARMED) {
            law = Law.CQ_NOTIFY_NEXT;
        } else if (!due.statuses().contains(WcStatus.SUCCESS)) {
            law = Law.CQ_NOTIFY_ERROR;
        } else if (due.detail() != null && due.detail().solicited()) {
            law = Law.CQ_NOTIFY_SOLICITED;
        } else {
            return world;
        }
        return world.with(world.shared().with(cq, null)).raising(DueEvent.notification(cq, law));
    }

    /** The event that a CQ may raise when it holds one completion too many: some rings have a spare entry. */
    public static DueEvent possibleOverrun(Cq cq) {
        return DueEvent.of(cq, EventType.CQ_ERR, Law.CQ_OVERRUN).asOptional();
    }

    private static World overrun(World world, Cq cq) {
        return world.with(world.shared().excusing(cq).with(cq, Shared.CqState.OVERRUN))
                .raising(possibleOverrun(cq));
    }

    private static World pastTheSpareEntry(World world, int index, Cq cq) {
        if (dueOn(world, cq).stream().filter(due -> !due.stale()).count() <= cq.cqe() + 1) {
            return world;
        }
        World lost = world.change(index, qp -> qp.with(Control.Flag.LOST_COMPLETION, true));
        return lost.shared().events().containsKey(possibleOverrun(cq))
                ? lost.with(lost.shared().taking(possibleOverrun(cq)))
                        .raising(DueEvent.of(cq, EventType.CQ_ERR, Law.CQ_OVERRUN))
                : lost;
    }
}
