package io.qpkit.model.internal.state;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.rules.RequestError;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The errors that show in a request itself, before any responder has seen it. */
public final class LocalErrors {
    private LocalErrors() {}

    /** Those for which a driver may refuse the post, if its rule says so. */
    public static List<RequestError> atPost(DeviceState state, QueuePair qp, Request request) {
        SendWr.Bind bind = request.wr().bind();
        // An invalidation that is ahead of a bind will have freed the window by its turn.
        boolean freed = bind != null
                && qp.sends().stream()
                        .anyMatch(send -> send.request().opcode() == WrOpcode.LOCAL_INV && send.result() == null);
        List<RequestError> errors = of(
                bind != null && freed ? state.with(Window.of(state, bind.mw()).unbound()) : state, qp, request);
        return isMisaligned(request) ? Seq.append(errors, RequestError.MISALIGNED_ATOMIC) : errors;
    }

    public static List<RequestError> atPost(DeviceState state, Pd pd, RecvWr wr) {
        return state.context().peersUnseen() || MemoryKeys.grantsLocal(state, pd, wr.sgList(), true)
                ? List.of()
                : List.of(RequestError.RECV_LKEY);
    }

    public static List<RequestError> of(DeviceState state, QueuePair qp, Request request) {
        if (!hasOpcode(qp, request)) {
            return List.of(RequestError.OPCODE);
        }
        if (request.isLocal()) {
            return state.context().peersUnseen()
                    ? List.of()
                    : Stream.ofNullable(inKeys(state, qp, request.wr())).toList();
        }
        List<RequestError> errors = new ArrayList<>();
        if (!request.wr().has(SendFlag.INLINE) && hasBadLkey(state, qp, request) && !isBuilt(qp, request)) {
            errors.add(RequestError.SEND_LKEY);
        }
        if (qp.type().isDatagram() && request.length() > state.mtu(qp)) {
            errors.add(RequestError.DATAGRAM_TOO_LONG);
        }
        if (request.needsResponse() && qp.attr(QpField.MAX_RD_ATOMIC) == 0) {
            errors.add(RequestError.NO_REQUESTER_DEPTH);
        }
        if (state.isIwarp() && request.hasImmediate()) {
            errors.add(RequestError.IMMEDIATE);
        }
        if (request.hasOddBuffer()) {
            errors.add(RequestError.ATOMIC_BUFFER);
        }
        if (qp.type().isDatagram() && hasForeignAddress(state, qp, request.wr())) {
            errors.add(RequestError.ADDRESS_PD);
        }
        return errors;
    }

    /** Whether no packet of the request can leave. A read goes out before its own buffer is needed. */
    static boolean preventSending(DeviceState state, QueuePair qp, Request request) {
        return of(state, qp, request).stream().anyMatch(error -> switch (error) {
            case NO_REQUESTER_DEPTH, ATOMIC_BUFFER, ADDRESS_PD, IMMEDIATE -> false;
            case SEND_LKEY -> !request.fetches();
            default -> true;
        });
    }

    public static boolean hasBadLkey(DeviceState state, QueuePair qp, Request request) {
        return !state.context().peersUnseen()
                && !MemoryKeys.grantsLocal(state, qp.pd(), request.wr().sgList(), request.fetches());
    }

    private static boolean isBuilt(QueuePair qp, Request request) {
        return qp.sends().stream()
                .anyMatch(send -> send.is(Send.Mark.BUILT) && send.request().equals(request));
    }

    static boolean isMisaligned(Request request) {
        return request.isOneWord() && request.remote().addr() % Long.BYTES != 0;
    }

    private static boolean hasForeignAddress(DeviceState state, QueuePair qp, SendWr wr) {
        Inventory.Address address = wr.ud() == null
                ? null
                : state.inventory().addresses().get(wr.ud().ah());
        return address != null && !address.pd().equals(qp.pd());
    }

    private static boolean hasOpcode(QueuePair qp, Request request) {
        if (qp.type().isDatagram()) {
            return request.opcode() == WrOpcode.SEND || request.opcode() == WrOpcode.SEND_WITH_IMM;
        }
        return request.opcode() != WrOpcode.UNDEFINED && (qp.isReliable() || !request.needsResponse());
    }

    private static @Nullable RequestError inKeys(DeviceState state, QueuePair qp, SendWr wr) {
        if (wr.opcode() == WrOpcode.BIND_MW) {
            return wr.bind() == null ? RequestError.BIND_WINDOW : inBind(state, qp, wr.bind());
        }
        Window window = wr.opcode() == WrOpcode.LOCAL_INV
                ? Window.named(state, qp.pd(), wr.invalidateRkey()).orElse(null)
                : null;
        if (window == null || !window.isType2()) {
            return namesRightRegion(state, qp, wr) ? null : RequestError.LOCAL_KEY;
        }
        return !window.isHeldBy(qp)
                ? RequestError.INVALIDATE_UNHELD
                : qp.type() == QpType.UC ? RequestError.UC_INVALIDATE : null;
    }

    private static @Nullable RequestError inBind(DeviceState state, QueuePair qp, SendWr.Bind bind) {
        Window window = Window.of(state, bind.mw());
        Mr mr = bind.mr();
        Inventory.Region region =
                mr == null ? null : state.inventory().regions().get(mr);
        boolean foreign = region != null && !region.pd().equals(qp.pd());
        if (!state.inventory().usersOf(qp.pd()).contains(bind.mw())
                || (window.isType2() ? window.bind() != null && bind.length() > 0 : foreign)) {
            return RequestError.BIND_WINDOW;
        }
        if (bind.length() == 0) {
            return window.isType2() ? RequestError.BIND_REGION : null;
        }
        boolean writes =
                bind.access().contains(Access.REMOTE_WRITE) || bind.access().contains(Access.REMOTE_ATOMIC);
        boolean allowed = mr != null
                && region != null
                && !foreign
                && region.bindable()
                && (!writes || region.access().contains(Access.LOCAL_WRITE))
                && new Span(mr.addr(), mr.length()).contains(new Span(bind.addr(), (int) bind.length()));
        return allowed ? null : RequestError.BIND_REGION;
    }

    private static boolean namesRightRegion(DeviceState state, QueuePair qp, SendWr wr) {
        if (wr.opcode() == WrOpcode.LOCAL_INV) {
            return MemoryKeys.fastRegion(state, wr.invalidateRkey()).isPresent();
        }
        SendWr.Registration wanted = wr.reg();
        if (wanted == null) {
            return false;
        }
        Inventory.Region region = state.inventory().regions().get(wanted.mr());
        return region != null
                && region.fast()
                && region.pd().equals(qp.pd())
                && !MemoryKeys.registration(state, wanted.mr()).valid();
    }
}
