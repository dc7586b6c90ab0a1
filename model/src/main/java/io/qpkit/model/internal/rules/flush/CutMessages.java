package io.qpkit.model.internal.rules.flush;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.rules.event.CqEvents;
import io.qpkit.model.internal.rules.srq.SrqReceives;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.InFlight;
import io.qpkit.model.internal.state.Memory;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.XrcQueues;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;
import java.util.Optional;

/** What becomes of the messages on their way to and from a QP that stops. */
public final class CutMessages {
    /** Each multiplies the states, until the device has had time to deliver it. */
    private static final int MOST_ABANDONED = 64;

    private CutMessages() {}

    /** The QP gives up on its sends. Those that may have left can still arrive. */
    public static DeviceState outbound(DeviceState state, int index) {
        QueuePair qp = state.qp(index);
        if (qp.sends().isEmpty()) {
            return state;
        }
        if (qp.transport().wire().stream().filter(Message::doubtful).count() > MOST_ABANDONED) {
            return state.beyondTheRules("more than " + MOST_ABANDONED
                    + " flushed or discarded sends may still be on their way; a settle step ends that doubt");
        }
        List<Message> gone = Seq.map(InFlight.unacknowledged(state, qp, Integer.MAX_VALUE), Message::inDoubt);
        DeviceState cut = state.changeTransport(
                        index, transport -> transport.withWire(Seq.concat(transport.wire(), gone)))
                .forgetting(InFlight.awaitedAnswers(qp));
        // It takes a receive only when it arrives.
        return gone.isEmpty() ? cut : partly(cut, gone.get(0)).get(0);
    }

    /** As {@link InFlight#partly}, but an RC QP may then hold a receive of its SRQ until it stops. In the first state it does not. */
    public static List<DeviceState> partly(DeviceState state, Message message) {
        return InFlight.responder(state, message)
                .filter(qp ->
                        qp.type() == QpType.RC && !state.isIwarp() && InFlight.holdsSharedReceive(state, qp, message))
                .map(qp -> {
                    DeviceState partial = state.forgetting(InFlight.destination(state, message));
                    return List.of(partial, SrqReceives.hold(partial, qp.index()));
                })
                .orElseGet(() -> List.of(InFlight.partly(state, message)));
    }

    /** An iWARP QP leaves RTS. A reset of its connection may lose what TCP had taken. */
    static DeviceState abort(DeviceState state, int index) {
        return state.isIwarp() && state.qp(index).state() == QpState.RTS
                ? state.change(
                        index,
                        qp -> qp.with(qp.transport()
                                        .withWire(Seq.map(qp.transport().wire(), Message::inDoubt)))
                                .with(Control.Flag.CLOSING, true)
                                .with(Control.Flag.CLOSED, true))
                : state;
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
        Request holder = null;
        for (QueuePair sender : state.qps()) {
            Optional<Message> arriving = InFlight.foremost(state, sender)
                    .filter(message -> message.route().qpNum() == qp.handle().qpNum());
            if (arriving.isPresent()) {
                cut = cut.forgetting(InFlight.destination(state, arriving.get()));
                Request request = arriving.get().request();
                holder = receives
                                && InFlight.holdsSharedReceive(
                                        state, XrcQueues.seenBy(state, qp, request), arriving.get())
                        ? request
                        : holder;
            }
            if (receives
                    && sender.isReliable()
                    && !sender.sends().isEmpty()
                    && sender.attr(QpField.DEST_QP_NUM) == qp.handle().qpNum()) {
                cut = cut.with(sender.withSends(Seq.map(
                        sender.sends(), send -> send.result() == null ? send : send.with(Send.Mark.ACK_IN_DOUBT))));
                cut = InFlight.awaitsLostAnswer(sender)
                        ? cut.beyondTheRules("a responder stops while its answers are being lost")
                        : cut;
            }
        }
        if (holder == null) {
            return List.of(cut);
        }
        DeviceState open = XrcQueues.open(cut, index, holder);
        DeviceState taken = SrqReceives.take(open, index);
        long wrId = open.receives(open.qp(index)).get(0).wrId();
        return List.of(
                cut,
                XrcQueues.close(
                        flush ? CqEvents.add(taken, index, Side.RECV, Flush.recvOutstanding(state, wrId)) : taken,
                        cut,
                        index,
                        holder));
    }
}
