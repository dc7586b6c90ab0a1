package io.qpkit.model.internal.rules.flush;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.rules.event.CqEvents;
import io.qpkit.model.internal.rules.srq.SrqReceives;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.InFlight;
import io.qpkit.model.internal.state.Memory;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import java.util.List;
import java.util.Optional;

/** What becomes of the messages on their way to and from a QP that stops. */
public final class CutMessages {
    private CutMessages() {}

    /** The QP gives up on its sends. Those that may have left can still arrive. */
    public static DeviceState outbound(DeviceState state, int index) {
        QueuePair qp = state.qp(index);
        if (qp.sends().isEmpty()) {
            return state;
        }
        List<Message> gone = Seq.map(InFlight.unacknowledged(state, qp, Integer.MAX_VALUE), Message::inDoubt);
        DeviceState cut = state.changeTransport(
                        index, transport -> transport.withWire(Seq.concat(transport.wire(), gone)))
                .forgetting(InFlight.awaitedAnswers(qp));
        return gone.isEmpty() ? cut : partly(cut, gone.get(0));
    }

    /** Some of a long message's packets may have arrived, and the rest never will. */
    public static DeviceState partly(DeviceState state, Message message) {
        if (message.packets() < 2) {
            return state;
        }
        DeviceState partial = state.forgetting(InFlight.destination(state, message));
        return InFlight.responder(state, message)
                        .filter(qp -> holdsSharedReceive(state, qp, message))
                        .isPresent()
                ? partial.beyondTheRules(
                        "a message of several packets was cut off on its way to an SRQ, and may hold a receive")
                : partial;
    }

    /** {@code rc.read-depth}: when the QP gives up, an atomic that had no room must have left its word alone. */
    static DeviceState readDepth(DeviceState state, int index) {
        QueuePair qp = state.qp(index);
        Memory memory = state.memory();
        int fetchesAhead = 0;
        for (Send send : qp.sends()) {
            if (InFlight.exceedsDepth(qp, send, fetchesAhead)) {
                memory = memory.guardedBy(RuleId.RC_READ_DEPTH, send.request().remoteSpans());
            }
            fetchesAhead += send.request().fetches() ? 1 : 0;
        }
        return state.with(memory);
    }

    /** The QP stops receiving, perhaps in the middle of a message or before it has acknowledged one. */
    static List<DeviceState> inbound(DeviceState state, int index, boolean flush) {
        QueuePair qp = state.qp(index);
        boolean receives = state.allows(qp, Operation.PROCESS_RECV);
        DeviceState cut = state;
        boolean holdsReceive = false;
        for (QueuePair sender : state.qps()) {
            Optional<Message> arriving = InFlight.foremost(state, sender)
                    .filter(message -> message.route().qpNum() == qp.handle().qpNum());
            if (arriving.isPresent()) {
                cut = cut.forgetting(InFlight.destination(state, arriving.get()));
                holdsReceive |= receives && holdsSharedReceive(state, qp, arriving.get());
            }
            if (receives
                    && sender.type() == QpType.RC
                    && !sender.sends().isEmpty()
                    && sender.attr(QpField.DEST_QP_NUM) == qp.handle().qpNum()) {
                cut = cut.with(sender.withSends(Seq.map(
                        sender.sends(), send -> send.result() == null ? send : send.with(Send.Mark.ACK_IN_DOUBT))));
                cut = InFlight.awaitsLostAnswer(sender)
                        ? cut.beyondTheRules("a responder stops while its answers are being lost")
                        : cut;
            }
        }
        if (!holdsReceive) {
            return List.of(cut);
        }
        DeviceState taken = SrqReceives.take(cut, index);
        return List.of(
                cut,
                flush
                        ? CqEvents.add(
                                taken,
                                index,
                                Side.RECV,
                                Flush.recvOutstanding(
                                        state, state.receives(qp).get(0).wrId()))
                        : taken);
    }

    private static boolean holdsSharedReceive(DeviceState state, QueuePair qp, Message message) {
        return qp.init().srq() != null
                && message.packets() > 1
                && message.request().isSend()
                && !state.receives(qp).isEmpty();
    }
}
