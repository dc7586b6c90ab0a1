package io.qpkit.model.internal.rules.flush;

import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.diagnose.Match;
import io.qpkit.model.internal.rules.event.CqEvents;
import io.qpkit.model.internal.rules.srq.SrqReceives;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.WorkQueue;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendWr;
import java.util.List;

/** Which requests are flushed, and in what order. */
public final class Flush {
    private Flush() {}

    /** {@code flush.send.signaled} and {@code flush.send.unsignaled}: every outstanding send completes, asked to or not. */
    public static ExpectedCompletion send(DeviceState state, long wrId, boolean signaled) {
        return ExpectedCompletion.flushed(
                wrId, state.rule(signaled ? RuleId.FLUSH_SEND_SIGNALED : RuleId.FLUSH_SEND_UNSIGNALED), signaled);
    }

    /** {@code flush.recv.outstanding} */
    public static ExpectedCompletion recvOutstanding(DeviceState state, long wrId) {
        return ExpectedCompletion.flushed(wrId, state.rule(RuleId.FLUSH_RECV_OUTSTANDING), null);
    }

    /** {@code flush.send.posted-late}: a send that is posted in ERR or SQE is flushed at once. */
    public static DeviceState sendPostedLate(DeviceState state, QueuePair qp, SendWr wr) {
        return CqEvents.add(
                state,
                qp.index(),
                Side.SEND,
                ExpectedCompletion.flushed(wr.wrId(), state.rule(RuleId.FLUSH_SEND_POSTED_LATE), qp.signals(wr)));
    }

    /** {@code flush.recv.posted-late}: a receive that is posted in ERR is flushed at once. */
    public static DeviceState recvPostedLate(DeviceState state, QueuePair qp, RecvWr wr) {
        return CqEvents.add(
                state,
                qp.index(),
                Side.RECV,
                ExpectedCompletion.flushed(wr.wrId(), state.rule(RuleId.FLUSH_RECV_POSTED_LATE), null));
    }

    /** {@code flush.send.in-order}: no send's completion overtakes an older one's in a flush. */
    public static DeviceState sendInOrder(DeviceState state, Match match) {
        return match.side() == Side.SEND && match.involvesFlush()
                ? match.checkOrder(state, RuleId.FLUSH_SEND_IN_ORDER)
                : state;
    }

    /** {@code flush.recv.in-order}: no receive's completion overtakes an older one's in a flush. */
    public static DeviceState recvInOrder(DeviceState state, Match match) {
        return match.side() == Side.RECV && match.involvesFlush()
                ? match.checkOrder(state, RuleId.FLUSH_RECV_IN_ORDER)
                : state;
    }

    /** {@code flush.exactly-once}: a request that has completed is not flushed, and one that was flushed does not complete again. */
    public static Rule exactlyOnce(DeviceState state) {
        return state.rule(RuleId.FLUSH_EXACTLY_ONCE);
    }

    /** {@code flush.first-queue}: records which queue is flushed first, if the other's flush is still owed to the same CQ. */
    public static DeviceState firstQueue(DeviceState state, Match match) {
        Side other = match.side() == Side.SEND ? Side.RECV : Side.SEND;
        if (match.isStale()
                || !wasOutstanding(state, match.expected())
                || !match.polled().cq().equals(match.qp().cq(other))) {
            return state;
        }
        WorkQueue<?> queue = match.qp().queue(other);
        return queue.stale() == 0
                        && queue.expected().stream()
                                .filter(one -> !one.isSilent())
                                .limit(1)
                                .anyMatch(one -> wasOutstanding(state, one))
                ? state.showing(
                        RuleId.FLUSH_FIRST_QUEUE,
                        other == Side.RECV ? Outcome.SENDS : Outcome.RECEIVES,
                        rule -> match.violation(rule, () -> "the other queue first"))
                : state;
    }

    /** The flush that the request is owed if its QP had already stopped at the post. */
    public static ExpectedCompletion asPostedLate(DeviceState state, ExpectedCompletion request) {
        return ExpectedCompletion.flushed(
                request.wrId(),
                state.rule(request.signaled() == null ? RuleId.FLUSH_RECV_POSTED_LATE : RuleId.FLUSH_SEND_POSTED_LATE),
                request.signaled());
    }

    public static boolean wasPostedLate(DeviceState state, ExpectedCompletion completion) {
        return completion.rules().contains(state.rule(RuleId.FLUSH_SEND_POSTED_LATE))
                || completion.rules().contains(state.rule(RuleId.FLUSH_RECV_POSTED_LATE));
    }

    /** Flushes the oldest so many sends. */
    static DeviceState sends(DeviceState state, int index, int count) {
        QueuePair qp = state.qp(index);
        DeviceState flushed = state.with(qp.withSends(qp.sends().drop(count)));
        for (Send send : qp.sends().subList(0, count)) {
            SendWr wr = send.request().wr();
            flushed = CqEvents.add(flushed, index, Side.SEND, send(state, wr.wrId(), qp.signals(wr)));
        }
        return flushed;
    }

    static DeviceState receives(DeviceState state, int index) {
        QueuePair qp = state.qp(index);
        DeviceState flushed = state.with(qp.withReceives(List.of()));
        for (RecvWr receive : qp.rq().entries()) {
            flushed = CqEvents.add(flushed, index, Side.RECV, recvOutstanding(state, receive.wrId()));
        }
        return SrqReceives.lastWqe(SrqReceives.survivesQp(flushed, flushed.qp(index)), qp);
    }

    private static boolean wasOutstanding(DeviceState state, ExpectedCompletion completion) {
        return completion.isFlush() && !wasPostedLate(state, completion);
    }
}
