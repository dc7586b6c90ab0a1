package io.qpkit.model.internal.rules.completion;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.model.internal.rules.Admission;
import io.qpkit.model.internal.rules.event.CqEvents;
import io.qpkit.model.internal.rules.flush.Flush;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.WorkQueue;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.Cq;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** A poll that found nothing. */
public final class EmptyPoll {
    private EmptyPoll() {}

    /** After the deadline, each completion that is owed breaks the rule that asks for it, and becomes overdue. */
    public static DeviceState judge(DeviceState state, Observation.Polled polled) {
        Cq cq = polled.cq();
        if (state.shared().isOverrun(cq)) {
            return CqEvents.pollOverrun(state, cq);
        }
        DeviceState judged = Admission.deviceAnswers(state, polled.refusal() == null, "the poll to succeed");
        for (QueuePair qp : state.qps()) {
            for (Side side : Side.values()) {
                if (cq.equals(qp.cq(side))) {
                    judged = CompletionRules.passOverStale(
                            judged, qp.queue(side), qp.queue(side).stale());
                    judged = polled.waitedOut() ? noneOwed(judged, qp.index(), side, cq) : judged;
                }
            }
        }
        return judged.withoutStale(cq);
    }

    private static DeviceState noneOwed(DeviceState state, int index, Side side, Cq cq) {
        QueuePair qp = state.qp(index);
        WorkQueue<?> queue = qp.queue(side);
        boolean flushed = state.allows(qp, side == Side.SEND ? Operation.FLUSH_SEND : Operation.FLUSH_RECV);
        Predicate<ExpectedCompletion> isOwed = one -> one.presence() == ExpectedCompletion.Presence.OWED
                || (flushed && one.presence() == ExpectedCompletion.Presence.OPEN);
        List<ExpectedCompletion> owed = queue.expected().isEmpty()
                ? List.of()
                : queue.current().stream().filter(isOwed).toList();
        if (owed.isEmpty()) {
            return state;
        }
        WorkQueue<?> left = queue.polled(queue.stale())
                .withExpected(queue.current().stream().filter(isOwed.negate()).toList());
        // A completion that was never made has raised no notification.
        DeviceState judged = state.with(qp.with(side, left.withOverdue(Seq.concat(queue.overdue(), owed))))
                .with(state.shared().excusing(cq));
        ExpectedCompletion last = null;
        for (ExpectedCompletion missing : owed) {
            if (last == null
                    || !last.rules().get(0).equals(missing.rules().get(0))
                    || !Objects.equals(last.signaled(), missing.signaled())) {
                // A flush that the profile says is lost fits as well as any state that owes none.
                ExpectedCompletion flush = missing.presence() == ExpectedCompletion.Presence.OPEN
                        ? Flush.asPostedLate(state, missing)
                        : missing;
                List<DeviceState> lost = flush.isFlush() ? judged.assuming(() -> flush.missingOn(qp)) : List.of();
                judged = lost.isEmpty() ? judged.violating(missing.missingOn(qp)) : lost.get(0);
            }
            last = missing;
        }
        return judged;
    }
}
