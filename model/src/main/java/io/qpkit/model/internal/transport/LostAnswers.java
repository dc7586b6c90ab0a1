package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.rules.Operation;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.QpField;

/** An RC responder whose answers go to a QP that drops them. Verbs have no other way to lose an acknowledgement. */
final class LostAnswers {
    private LostAnswers() {}

    /** Whether the responder's answers get to the requester. */
    static boolean reach(QueuePair requester, QueuePair responder) {
        return responder.attr(QpField.DEST_QP_NUM) == requester.handle().qpNum();
    }

    /** Whether the QP's oldest send waits for an answer that is lost. */
    static boolean holdUp(QueuePair qp) {
        return !qp.sends().isEmpty() && qp.sends().get(0).is(Send.Mark.ANSWER_LOST);
    }

    /** A requester that gets no answers may stop after the first packet of a message, so longer ones are not followed. */
    static boolean areFollowed(Context context, DeviceState world, QueuePair responder, Message message) {
        return message.packets() == 1
                && world.numbered(responder.attr(QpField.DEST_QP_NUM))
                        .filter(third -> !context.allows(third, Operation.PROCESS_RECV))
                        .isPresent();
    }

    /** What is left of an arrival when its answer is lost. */
    static Arrival lose(Context context, Arrival arrival, QueuePair responder, Message message) {
        DeviceState world = arrival.world();
        if (arrival instanceof Arrival.Answered answered && answered.result().state() == null) {
            Rule rule = context.rule(RuleId.RC_LOST_ANSWER);
            return new Arrival.AnswerLost(world.with(world.memory()
                            .guardedBy(RuleId.RC_LOST_ANSWER, message.request().remoteSpans()))
                    .changeLink(responder.index(), link -> link.dropped(rule))
                    .noting(RuleHit.kept(rule)));
        }
        return arrival instanceof Arrival.Unanswered
                ? arrival
                : new Arrival.Again(world.beyondTheRules("a responder's NAK goes to a third QP"));
    }

    /** Whether the send is a read or an atomic for which no answer will make room. */
    static boolean exceedDepth(QueuePair qp, Send send, int fetchesAhead) {
        return holdUp(qp) && send.request().fetches() && fetchesAhead >= roundedDepth(qp);
    }

    /** The QP gives up. If an atomic that had no room has changed its word, the depth is to blame. */
    static DeviceState guardDepth(DeviceState world, int index) {
        QueuePair qp = world.qp(index);
        DeviceState guarded = world;
        int fetchesAhead = 0;
        for (Send send : qp.sends()) {
            if (exceedDepth(qp, send, fetchesAhead)) {
                guarded = guarded.with(guarded.memory()
                        .guardedBy(RuleId.RC_READ_DEPTH, send.request().remoteSpans()));
            }
            fetchesAhead += send.request().fetches() ? 1 : 0;
        }
        return guarded;
    }

    /** A device may round the depth up to a power of two. */
    private static int roundedDepth(QueuePair qp) {
        return Integer.highestOneBit(Math.max(1, qp.attr(QpField.MAX_RD_ATOMIC) * 2 - 1));
    }
}
