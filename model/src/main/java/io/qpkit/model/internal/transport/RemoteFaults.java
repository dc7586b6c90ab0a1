package io.qpkit.model.internal.transport;

import io.qpkit.internal.rules.Fault;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Span;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.List;

/** The faults that a responder finds in a message. */
final class RemoteFaults {
    /** {@code certain} is false where drivers differ in whether they look. */
    record Found(Fault fault, boolean certain) {}

    private RemoteFaults() {}

    static List<Found> of(Context context, DeviceState world, QueuePair responder, Message message) {
        Request request = message.request();
        List<Found> found = new ArrayList<>();
        if (misfits(context, responder, message)) {
            found.add(new Found(Fault.PATH_MTU, true));
        }
        if (request.isSend()) {
            world.receives(responder).stream()
                    .findFirst()
                    .ifPresent(receive -> inReceive(context, world, responder, request, receive, found));
            return found;
        }
        if (!permits(responder, request)) {
            found.add(new Found(Fault.QP_ACCESS, true));
        }
        if (!Keys.grantsRemote(context, world, responder.pd(), request)) {
            found.add(new Found(request.length() == 0 ? Fault.ZERO_LENGTH_RKEY : Fault.RKEY, true));
        }
        if (LocalFaults.isMisaligned(request)) {
            found.add(new Found(Fault.MISALIGNED_ATOMIC, true));
        }
        if (request.fetches()) {
            QueuePair requester = world.qp(message.from());
            int depth = responder.attr(QpField.MAX_DEST_RD_ATOMIC);
            long queued = requester.sends().stream()
                    .filter(send -> send.request().fetches())
                    .count();
            if (depth == 0 || Math.min(queued, requester.attr(QpField.MAX_RD_ATOMIC)) > depth) {
                found.add(new Found(Fault.RESPONDER_DEPTH, depth == 0));
            }
        }
        return found;
    }

    /** Whether the two ends would cut the message into different packets. */
    static boolean misfits(Context context, QueuePair responder, Message message) {
        int mtu = context.mtu(responder);
        return mtu != message.mtu() && message.request().length() > Math.min(mtu, message.mtu());
    }

    static boolean mayAccess(Context context, DeviceState world, QueuePair responder, Request request) {
        return permits(responder, request) && Keys.grantsRemote(context, world, responder.pd(), request);
    }

    private static boolean permits(QueuePair responder, Request request) {
        return (responder.attr(QpField.QP_ACCESS_FLAGS)
                        & Keys.remoteAccess(request).bit())
                != 0;
    }

    private static void inReceive(
            Context context,
            DeviceState world,
            QueuePair responder,
            Request request,
            RecvWr receive,
            List<Found> found) {
        int length = InFlight.receivedLength(responder, request);
        Pd pd = InFlight.receivePd(world, responder);
        if (length > Span.total(receive.sgList())) {
            found.add(new Found(Fault.RECV_TOO_SHORT, true));
        }
        if (!Keys.grantsLocal(context, world, pd, receive.sgList(), true)) {
            // rdmavt checks the whole scatter list; rxe only the bytes that it writes.
            found.add(new Found(
                    Fault.RECV_LKEY,
                    !Keys.grantsLocal(context, world, pd, Span.first(receive.sgList(), length), true)));
        }
        if (request.opcode() == WrOpcode.SEND_WITH_INV
                && Keys.fastRegion(context, world, request.wr().invalidateRkey())
                        .isEmpty()) {
            found.add(new Found(Fault.INVALIDATE_KEY, true));
        }
    }
}
