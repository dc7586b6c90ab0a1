package io.qpkit.model.internal.state;

import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What has left a QP, or may have, and the bytes that it may be writing at this moment. */
public final class InFlight {

    private InFlight() {}

    /** Bytes that a reader may find half written. */
    public static List<Span> bytesInMotion(DeviceState state) {
        List<Span> spans = new ArrayList<>();
        for (QueuePair qp : state.qps()) {
            foremost(state, qp).ifPresent(message -> spans.addAll(destination(state, message)));
            spans.addAll(awaitedAnswers(qp));
        }
        return spans;
    }

    /** The position of the send that the QP would carry out next, or -1. */
    public static int nextSend(DeviceState state, QueuePair qp) {
        int fetchesAhead = 0;
        for (int position = 0; position < qp.sends().size(); position++) {
            Send send = qp.sends().get(position);
            if (send.fails()) {
                return -1;
            }
            if (send.result() == null) {
                return mayRun(state, qp, send, fetchesAhead) ? position : -1;
            }
            fetchesAhead += send.request().fetches() ? 1 : 0;
        }
        return -1;
    }

    /**
     * The position of a bind or an invalidation that need not wait for the answers to the sends ahead of it, or -1.
     * {@code next} is from {@link #nextSend}.
     */
    public static int earlyWindowRequest(DeviceState state, QueuePair qp, int next) {
        int fetchesAhead = 0;
        for (int position = 0;
                next >= 0
                        && position < qp.sends().size()
                        && !state.inventory().windows().isEmpty();
                position++) {
            Send send = qp.sends().get(position);
            Request request = send.request();
            if (send.fails() || (send.result() == null && !mayRun(state, qp, send, fetchesAhead))) {
                break;
            }
            if (send.result() == null && request.isLocal()) {
                return position > next && request.isForWindow(state.inventory()) ? position : -1;
            }
            if (send.result() == null && LocalErrors.preventSending(state, qp, request)) {
                break;
            }
            fetchesAhead += request.fetches() ? 1 : 0;
        }
        return -1;
    }

    /** The position of a send whose own error the QP may meet while one ahead waits for its responder or for a NAK, or -1. */
    public static int earlyError(DeviceState state, QueuePair qp) {
        boolean behindOne = false;
        int fetchesAhead = 0;
        for (int position = 0; position < qp.sends().size(); position++) {
            Send send = qp.sends().get(position);
            Send.Result result = send.result();
            if (result != null) {
                if (send.fails() && result.cause() == Send.Cause.LOCAL) {
                    break;
                }
                behindOne |= send.fails();
            } else if (!mayRun(state, qp, send, fetchesAhead)) {
                break;
            } else if (behindOne && LocalErrors.preventSending(state, qp, send.request())) {
                return position;
            } else if (!behindOne && !send.is(Send.Mark.NOT_READY) && !send.is(Send.Mark.UNANSWERED)) {
                // It has moves of its own to make first.
                break;
            } else {
                behindOne = true;
            }
            fetchesAhead += send.request().fetches() ? 1 : 0;
        }
        return -1;
    }

    /** The message of the QP that arrives next. */
    public static Optional<Message> foremost(DeviceState state, QueuePair qp) {
        List<Message> messages = qp.transport().wire().isEmpty()
                ? unacknowledged(state, qp, 1)
                : qp.transport().wire();
        return messages.isEmpty() ? Optional.empty() : Optional.of(messages.get(0));
    }

    /** Up to {@code most} requests that no responder has carried out, but that may have left the QP. */
    public static List<Message> unacknowledged(DeviceState state, QueuePair qp, int most) {
        List<Message> messages = new ArrayList<>();
        int psn = qp.transport().sendPsn();
        int fetchesAhead = 0;
        for (Send send : qp.sends()) {
            Send.Result result = send.result();
            if (messages.size() == most || (result != null && send.fails() && result.cause() != Send.Cause.IN_FLIGHT)) {
                break;
            }
            if (result == null && !send.request().isLocal()) {
                if (!mayRun(state, qp, send, fetchesAhead) || LocalErrors.preventSending(state, qp, send.request())) {
                    break;
                }
                Message message = message(state, qp, send, psn);
                messages.add(message);
                psn = (psn + message.packets()) & TransportState.PSN_MASK;
            }
            fetchesAhead += send.request().fetches() ? 1 : 0;
        }
        return messages;
    }

    public static Message message(DeviceState state, QueuePair qp, Send send, int psn) {
        Request request = send.request();
        List<Chunk> payload = List.of();
        if (!request.fetches()) {
            payload = send.captured() != null ? send.captured() : state.memory().gather(request.localSpans());
        }
        return new Message(
                qp.index(),
                request,
                payload,
                route(state, qp, request.wr()),
                psn,
                state.mtu(qp),
                qp.transport().mig(),
                false);
    }

    /** The QP that takes the message's packets, if there is one. */
    public static Optional<QueuePair> responder(DeviceState state, Message message) {
        QpType sender = state.qp(message.from()).type();
        return state.numbered(message.route().qpNum())
                .filter(qp -> state.allows(qp, Operation.PROCESS_RECV)
                        && ((sender == QpType.XRC_INI ? QpType.XRC_TGT : sender) == qp.type()
                                || (sender.isDatagram() && qp.type().isDatagram())))
                .map(qp -> XrcQueues.seenBy(state, qp, message.request()));
    }

    /** The bytes at the responder that the message has the right to write. */
    public static List<Span> destination(DeviceState state, Message message) {
        Request request = message.request();
        QueuePair qp = responder(state, message).orElse(null);
        if (qp != null && request.isWrite()) {
            return RemoteErrors.mayAccess(state, qp, request) ? request.remoteSpans() : List.of();
        }
        return qp != null && request.isSend() ? receiveSpans(state, qp, request) : List.of();
    }

    /** The part of the QP's next receive that the send would fill and that its lkeys allow. */
    public static List<Span> receiveSpans(DeviceState state, QueuePair qp, Request request) {
        return state.receives(qp).isEmpty()
                ? List.of()
                : MemoryKeys.writable(
                        state,
                        receivePd(state, qp),
                        Span.first(state.receives(qp).get(0).sgList(), receivedLength(qp, request)));
    }

    /** The buffers of reads and atomics that have been carried out and have not completed. */
    public static List<Span> awaitedAnswers(QueuePair qp) {
        return Seq.flatMap(
                qp.sends(),
                send -> send.request().fetches() && send.result() != null && !send.fails()
                        ? send.request().localSpans()
                        : List.of());
    }

    /** Whether the responder's answers get to the requester. */
    public static boolean answersReach(QueuePair requester, QueuePair responder) {
        return responder.attr(QpField.DEST_QP_NUM) == requester.handle().qpNum();
    }

    /** Whether the QP's oldest send waits for an answer that is lost. */
    public static boolean awaitsLostAnswer(QueuePair qp) {
        return !qp.sends().isEmpty() && qp.sends().get(0).is(Send.Mark.ANSWER_LOST);
    }

    /** Whether the send is a read or an atomic for which no answer will make room. A device may round the depth up to a power of two. */
    public static boolean exceedsDepth(QueuePair qp, Send send, int fetchesAhead) {
        return awaitsLostAnswer(qp)
                && send.request().fetches()
                && fetchesAhead >= Integer.highestOneBit(Math.max(1, qp.attr(QpField.MAX_RD_ATOMIC) * 2 - 1));
    }

    public static int receivedLength(QueuePair responder, Request request) {
        return request.length() + (responder.type().isDatagram() ? GRH_BYTES : 0);
    }

    /** Some of a long message's packets may have arrived, and the rest never will. */
    public static DeviceState partly(DeviceState state, Message message) {
        if (message.packets() < 2) {
            return state;
        }
        DeviceState partial = state.forgetting(destination(state, message));
        return responder(state, message)
                        .filter(qp -> holdsSharedReceive(state, qp, message))
                        .isPresent()
                ? partial.beyondTheRules(
                        "a message of several packets was cut off on its way to an SRQ, and may hold a receive")
                : partial;
    }

    public static boolean holdsSharedReceive(DeviceState state, QueuePair qp, Message message) {
        return qp.init().srq() != null
                && message.packets() > 1
                && message.request().isSend()
                && !state.receives(qp).isEmpty();
    }

    static Pd receivePd(DeviceState state, QueuePair qp) {
        return qp.init().srq() == null
                ? qp.pd()
                : state.shared().srq(qp.init().srq()).pd();
    }

    private static boolean mayRun(DeviceState state, QueuePair qp, Send send, int fetchesAhead) {
        boolean allowed = state.allows(qp, Operation.START_SEND)
                || (send.is(Send.Mark.STARTED) && state.allows(qp, Operation.FINISH_SEND));
        return allowed
                && !qp.is(Control.Flag.AWAITS_POST)
                && !(fetchesAhead > 0 && send.request().wr().has(SendFlag.FENCE))
                && !exceedsDepth(qp, send, fetchesAhead);
    }

    private static Message.Route route(DeviceState state, QueuePair qp, SendWr wr) {
        if (!qp.type().isDatagram()) {
            return new Message.Route(qp.control().attrs().ahAttr().orElse(null), qp.attr(QpField.DEST_QP_NUM), 0);
        }
        SendWr.Datagram ud = wr.ud();
        Inventory.Address address =
                ud == null ? null : state.inventory().addresses().get(ud.ah());
        return ud == null || address == null
                ? new Message.Route(null, 0, 0)
                : new Message.Route(address.attr(), ud.remoteQpn(), ud.remoteQkey());
    }
}
