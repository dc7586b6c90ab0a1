package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.state.Chunk;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Span;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What has left a QP, or may have, and the bytes that it may be writing at this moment. */
public final class InFlight {
    static final int GRH_BYTES = 40;

    private InFlight() {}

    /** Bytes that a reader may find half written. */
    public static List<Span> bytesInMotion(Context context, DeviceState world) {
        List<Span> spans = new ArrayList<>();
        for (QueuePair qp : world.qps()) {
            foremost(context, world, qp).ifPresent(message -> spans.addAll(destination(context, world, message)));
            spans.addAll(awaitedAnswers(qp));
        }
        return spans;
    }

    /** The position of the send that the QP would carry out next, or -1. */
    static int nextSend(Context context, QueuePair qp) {
        int fetchesAhead = 0;
        for (int position = 0; position < qp.sends().size(); position++) {
            Send send = qp.sends().get(position);
            if (send.fails()) {
                return -1;
            }
            if (send.result() == null) {
                return mayRun(context, qp, send, fetchesAhead) ? position : -1;
            }
            fetchesAhead += send.request().fetches() ? 1 : 0;
        }
        return -1;
    }

    /** The message of the QP that arrives next. */
    static Optional<Message> foremost(Context context, DeviceState world, QueuePair qp) {
        if (!qp.link().wire().isEmpty()) {
            return Optional.of(qp.link().wire().get(0));
        }
        return unacknowledged(context, world, qp, 1).stream().findFirst();
    }

    /** Up to {@code most} requests that no responder has carried out, but that may have left the QP. */
    static List<Message> unacknowledged(Context context, DeviceState world, QueuePair qp, int most) {
        List<Message> messages = new ArrayList<>();
        int psn = qp.link().sendPsn();
        int fetchesAhead = 0;
        for (Send send : qp.sends()) {
            Send.Result result = send.result();
            if (messages.size() == most || (result != null && send.fails() && result.cause() != Send.Cause.IN_FLIGHT)) {
                break;
            }
            if (result == null && !send.request().isLocal()) {
                if (!mayRun(context, qp, send, fetchesAhead)
                        || LocalFaults.keepHome(context, world, qp, send.request())) {
                    break;
                }
                Message message = message(context, world, qp, send, psn);
                messages.add(message);
                psn = (psn + message.packets()) & TransportState.PSN_MASK;
            }
            fetchesAhead += send.request().fetches() ? 1 : 0;
        }
        return messages;
    }

    static Message message(Context context, DeviceState world, QueuePair qp, Send send, int psn) {
        Request request = send.request();
        List<Chunk> payload = List.of();
        if (!request.fetches()) {
            payload = send.captured() != null ? send.captured() : world.memory().gather(request.localSpans());
        }
        return new Message(
                qp.index(),
                request,
                payload,
                route(context, qp, request.wr()),
                psn,
                context.mtu(qp),
                qp.link().mig(),
                false);
    }

    /** The QP that takes the message's packets, if there is one. */
    static Optional<QueuePair> responder(Context context, DeviceState world, Message message) {
        QpType sender = world.qp(message.from()).type();
        return world.numbered(message.route().qpNum())
                .filter(qp -> context.allows(qp, Operation.PROCESS_RECV) && sameTransport(sender, qp.type()));
    }

    /** The bytes at the responder that the message has the right to write. */
    static List<Span> destination(Context context, DeviceState world, Message message) {
        Request request = message.request();
        return responder(context, world, message)
                .map(qp -> {
                    if (request.isWrite()) {
                        return RemoteFaults.mayAccess(context, world, qp, request)
                                ? request.remoteSpans()
                                : List.<Span>of();
                    }
                    return request.isSend() ? receiveSpans(context, world, qp, request) : List.<Span>of();
                })
                .orElse(List.of());
    }

    /** The part of the QP's next receive that the send would fill and that its lkeys allow. */
    static List<Span> receiveSpans(Context context, DeviceState world, QueuePair qp, Request request) {
        if (world.receives(qp).isEmpty()) {
            return List.of();
        }
        Pd pd = receivePd(world, qp);
        return Span.of(Span.first(world.receives(qp).get(0).sgList(), receivedLength(qp, request)).stream()
                .filter(sge -> Keys.grantsLocal(context, world, pd, List.of(sge), true))
                .toList());
    }

    /** The QPs with a request under way that names bytes of the span, as its requester or as its responder. */
    public static List<QueuePair> users(Context context, DeviceState world, Span span) {
        List<QueuePair> users = new ArrayList<>();
        for (QueuePair qp : world.qps()) {
            for (Send send : qp.sends()) {
                if (Span.overlap(send.request().localSpans(), List.of(span))) {
                    users.add(qp);
                }
                if (Span.overlap(send.request().remoteSpans(), List.of(span))) {
                    responder(context, world, message(context, world, qp, send, 0))
                            .ifPresent(users::add);
                }
            }
        }
        return users.stream().distinct().toList();
    }

    /** The buffers of reads from the span, which may be part filled if the span is taken away. */
    public static List<Span> readsFrom(DeviceState world, Span span) {
        return world.qps().stream()
                .flatMap(qp -> qp.sends().stream())
                .map(Send::request)
                .filter(request ->
                        request.opcode() == WrOpcode.RDMA_READ && Span.overlap(request.remoteSpans(), List.of(span)))
                .flatMap(request -> request.localSpans().stream())
                .toList();
    }

    /** The buffers of reads and atomics that have been carried out and have not completed. */
    static List<Span> awaitedAnswers(QueuePair qp) {
        return qp.sends().stream()
                .filter(send -> send.request().fetches() && send.result() != null && !send.fails())
                .flatMap(send -> send.request().localSpans().stream())
                .toList();
    }

    static int receivedLength(QueuePair responder, Request request) {
        return request.length() + (responder.type().isDatagram() ? GRH_BYTES : 0);
    }

    static Pd receivePd(DeviceState world, QueuePair qp) {
        return qp.init().srq() == null
                ? qp.pd()
                : world.shared().srq(qp.init().srq()).pd();
    }

    private static boolean sameTransport(QpType one, QpType other) {
        return one == other || (one.isDatagram() && other.isDatagram());
    }

    private static boolean mayRun(Context context, QueuePair qp, Send send, int fetchesAhead) {
        boolean allowed = context.allows(qp, Operation.START_SEND)
                || (send.is(Send.Mark.STARTED) && context.allows(qp, Operation.FINISH_SEND));
        return allowed
                && !(fetchesAhead > 0 && send.request().wr().has(SendFlag.FENCE))
                && !LostAnswers.exceedDepth(qp, send, fetchesAhead);
    }

    private static Message.Route route(Context context, QueuePair qp, SendWr wr) {
        if (!qp.type().isDatagram()) {
            return new Message.Route(qp.control().attrs().ahAttr().orElse(null), qp.attr(QpField.DEST_QP_NUM), 0);
        }
        SendWr.Datagram ud = wr.ud();
        Inventory.Address address =
                ud == null ? null : context.inventory().addresses().get(ud.ah());
        return ud == null || address == null
                ? new Message.Route(null, 0, 0)
                : new Message.Route(address.attr(), ud.remoteQpn(), ud.remoteQkey());
    }
}
