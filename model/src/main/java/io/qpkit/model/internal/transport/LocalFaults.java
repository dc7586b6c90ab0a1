package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.rules.Fault;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.List;

/** The faults that show in a request itself, before any responder has seen it. */
public final class LocalFaults {
    private LocalFaults() {}

    /** Those for which a driver may refuse the post, if its rule says so. */
    public static List<Fault> atPost(Context context, DeviceState world, QueuePair qp, Request request) {
        List<Fault> faults = of(context, world, qp, request);
        return isMisaligned(request) ? Seq.append(faults, Fault.MISALIGNED_ATOMIC) : faults;
    }

    public static List<Fault> atPost(Context context, DeviceState world, Pd pd, RecvWr wr) {
        return Keys.grantsLocal(context, world, pd, wr.sgList(), true) ? List.of() : List.of(Fault.RECV_LKEY);
    }

    static List<Fault> of(Context context, DeviceState world, QueuePair qp, Request request) {
        if (!hasOpcode(qp.type(), request)) {
            return List.of(Fault.OPCODE);
        }
        if (request.isLocal()) {
            return namesRightRegion(context, world, qp, request.wr()) ? List.of() : List.of(Fault.LOCAL_KEY);
        }
        List<Fault> faults = new ArrayList<>();
        if (!request.wr().has(SendFlag.INLINE) && hasBadLkey(context, world, qp, request)) {
            faults.add(Fault.SEND_LKEY);
        }
        if (qp.type().isDatagram() && request.length() > context.mtu(qp)) {
            faults.add(Fault.DATAGRAM_TOO_LONG);
        }
        if (request.fetches() && qp.attr(QpField.MAX_RD_ATOMIC) == 0) {
            faults.add(Fault.NO_REQUESTER_DEPTH);
        }
        if (request.hasOddBuffer()) {
            faults.add(Fault.ATOMIC_BUFFER);
        }
        if (qp.type().isDatagram() && hasForeignAddress(context, qp, request.wr())) {
            faults.add(Fault.ADDRESS_PD);
        }
        return faults;
    }

    /** Whether no packet of the request can leave. A read goes out before its own buffer is needed. */
    static boolean keepHome(Context context, DeviceState world, QueuePair qp, Request request) {
        return of(context, world, qp, request).stream().anyMatch(fault -> switch (fault) {
            case NO_REQUESTER_DEPTH, ATOMIC_BUFFER, ADDRESS_PD -> false;
            case SEND_LKEY -> !request.fetches();
            default -> true;
        });
    }

    public static boolean hasBadLkey(Context context, DeviceState world, QueuePair qp, Request request) {
        return !Keys.grantsLocal(context, world, qp.pd(), request.wr().sgList(), request.fetches());
    }

    static boolean isMisaligned(Request request) {
        return request.isAtomic() && request.remote().addr() % Long.BYTES != 0;
    }

    private static boolean hasForeignAddress(Context context, QueuePair qp, SendWr wr) {
        Inventory.Address address = wr.ud() == null
                ? null
                : context.inventory().addresses().get(wr.ud().ah());
        return address != null && !address.pd().equals(qp.pd());
    }

    private static boolean hasOpcode(QpType type, Request request) {
        if (type.isDatagram()) {
            return request.opcode() == WrOpcode.SEND || request.opcode() == WrOpcode.SEND_WITH_IMM;
        }
        return type == QpType.RC || !request.fetches();
    }

    private static boolean namesRightRegion(Context context, DeviceState world, QueuePair qp, SendWr wr) {
        if (wr.opcode() == WrOpcode.LOCAL_INV) {
            return Keys.fastRegion(context, world, wr.invalidateRkey()).isPresent();
        }
        SendWr.Registration wanted = wr.reg();
        if (wanted == null) {
            return false;
        }
        Inventory.Region region = context.inventory().regions().get(wanted.mr());
        return region != null
                && region.fast()
                && region.pd().equals(qp.pd())
                && !Keys.stateOf(world, wanted.mr()).valid();
    }
}
