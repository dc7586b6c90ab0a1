package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.Problem;
import io.qpkit.internal.explain.ValueChecks;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RefusalReason;
import io.qpkit.internal.trace.Entry;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Ah;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.SrqAttr;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Feeds the calls that create and destroy to the model. */
final class ObjectCalls {
    /** These stand for an object whose creation was not seen, or whose use by a QP the model must not rely on. */
    private static final Pd UNKNOWN_PD = new Pd(0);

    private static final Cq UNKNOWN_CQ = new Cq(0, 1);
    private static final Srq UNKNOWN_SRQ = new Srq(0, 1, 1);

    /** For a QP whose creation was not seen. */
    private static final QpCap AMPLE =
            new QpCap(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);

    /** The model keeps a destroyed QP that may have left completions, until their CQ is found empty. */
    private static final int MOST_DESTROYED = 20_000;

    private final TracedProcess process;
    private final Reporter reporter;
    /** By CQ, since it was last found empty. */
    private final Map<Integer, Integer> destroyedQps = new HashMap<>();

    ObjectCalls(TracedProcess process) {
        this.process = process;
        this.reporter = process.reporter;
    }

    void onDevice(Entry.DeviceSeen seen) {
        process.devices.put(seen.context(), new TracedDevice(process, seen));
        if (!seen.ibTransport()) {
            process.unknown(
                    "the states of the QPs on " + seen.name(),
                    "the device is neither InfiniBand nor RoCE, so the rules do not apply, and its kernel driver may move QPs itself");
        }
    }

    void onRegion(Entry.MrRegistered made) {
        Errno refusal = made.refusal();
        if (refusal == null) {
            process.regions.add(made, process.place, process.ns);
        } else {
            reporter.refused(
                    "ibv_reg_mr",
                    refusal,
                    accessProblems(made.access(), refusal),
                    false,
                    process.place,
                    () -> "of " + Long.toUnsignedString(made.length()) + " bytes, access 0x"
                            + Integer.toHexString(made.access())
                            + (made.memlock().isPresent()
                                    ? ", with ulimit -l at " + made.memlock().getAsLong() / 1024 + " KiB"
                                    : ""));
        }
    }

    private static List<Problem> accessProblems(int access, Errno refusal) {
        boolean writesRemotely = (access & Access.bits(List.of(Access.REMOTE_WRITE, Access.REMOTE_ATOMIC))) != 0;
        return writesRemotely && (access & Access.LOCAL_WRITE.bit()) == 0 && refusal.equals(Errno.EINVAL)
                ? List.of(new Problem(
                        Problem.Weight.REFUSED,
                        "the access flags allow remote writes or atomics and no local writes",
                        "Linux refuses that with EINVAL, in ib_check_mr_access (rdma/ib_verbs.h)",
                        "Add IBV_ACCESS_LOCAL_WRITE.",
                        null))
                : List.of();
    }

    void onCq(Entry.CqCreated made) {
        create(
                "ibv_create_cq",
                made.context(),
                () -> "cqe=" + Integer.toUnsignedString(made.cqe()),
                new Observation.CqCreated(made.cqe(), made(new Cq(made.id(), made.grantedCqe()), made.refusal())));
    }

    void onSrq(Entry.SrqCreated made) {
        SrqAttr asked = made.asked();
        Srq srq = new Srq(made.id(), made.granted().maxWr(), made.granted().maxSge());
        create(
                "ibv_create_srq",
                made.context(),
                () -> "max_wr=" + Integer.toUnsignedString(asked.maxWr()) + " max_sge="
                        + Integer.toUnsignedString(asked.maxSge()),
                new Observation.SrqCreated(
                        pd(made.context(), made.pd()), asked.maxWr(), asked.maxSge(), made(srq, made.refusal())));
    }

    void onSrqModified(Entry.SrqModified modify) {
        TracedDevice device = process.ownerOf(modify.id()).orElse(null);
        Srq srq = device != null && device.handles.get(modify.id()) instanceof Srq known ? known : null;
        Errno refusal = modify.refusal();
        String subject = (modify.maxWr().isPresent()
                        ? "max_wr=" + modify.maxWr().getAsInt() + " "
                        : "")
                + (modify.limit().isPresent() ? "srq_limit=" + modify.limit().getAsInt() : "");
        judge(
                "ibv_modify_srq",
                srq == null ? null : device,
                () -> subject,
                new Observation.SrqModified(
                        Objects.requireNonNullElse(srq, UNKNOWN_SRQ), modify.maxWr(), modify.limit(), refusal));
    }

    void onAh(Entry.AhCreated made) {
        TracedDevice device = process.devices.get(made.context());
        int port = made.attr().portNum();
        ValueChecks checks = device == null ? null : device.turnTo(port);
        Errno refusal = made.refusal();
        Ah ah = new Ah(made.id());
        Observation call = new Observation.AhCreated(UNKNOWN_PD, made.attr(), made(ah, refusal));
        List<Problem> problems = device == null || checks == null
                ? List.of()
                : checks.address(device.model().reasons(call), made.attr());
        if (refusal != null) {
            reporter.refused(
                    "ibv_create_ah", refusal, problems, device != null && device.isRoce(port), process.place, () -> "");
        } else if (device != null) {
            device.onAddressHandle(made.attr());
            if (checks != null) {
                reporter.accepted(
                        device, "ibv_create_ah", device.judge(call).violations(), problems, process.place, () -> "");
                // No later record names it, and a program may make one for each datagram.
                device.judge(new Observation.Destroyed(ah, null));
            }
        }
    }

    void onQp(Entry.QpCreated made) {
        QpType type = made.type();
        Errno refusal = made.refusal();
        TracedDevice device = process.devices.get(made.context());
        TracedQp qp = device == null ? null : new TracedQp(made.id(), device, type, made.qpNum(), made);
        if (refusal == null && (qp == null || !add(qp))) {
            return;
        }
        if (qp != null && type != null && qp.isOrdinary() && qp.device.hasModel()) {
            Map<Integer, Handle> handles = qp.device.handles;
            Cq missing = refusal == null ? UNKNOWN_CQ : null;
            Cq sendCq = handles.get(made.sendCq()) instanceof Cq cq ? cq : missing;
            Cq recvCq = handles.get(made.recvCq()) instanceof Cq cq ? cq : missing;
            Srq srq = handles.get(made.srq()) instanceof Srq known ? known : made.srq() == 0 ? null : UNKNOWN_SRQ;
            QpInitAttr init = new QpInitAttr(type, sendCq, recvCq, srq, made.asked(), made.sqSigAll(), 1);
            qp.handle = new Qp(made.id(), made.qpNum(), made.granted());
            qp.hasCqs = !UNKNOWN_CQ.equals(sendCq) && !UNKNOWN_CQ.equals(recvCq);
            judge(
                    "ibv_create_qp",
                    device,
                    type::name,
                    new Observation.QpCreated(pd(made.context(), made.pd()), init, made(qp.handle, refusal)));
        } else if (refusal != null) {
            reporter.refused(
                    "ibv_create_qp",
                    refusal,
                    List.of(),
                    false,
                    process.place,
                    () -> type != null
                            ? type.name()
                            : "with qp_type " + made.typeCode()
                                    + (made.typeCode() < QpType.RC.code()
                                            ? ", which names no type (IBV_QPT_RC is 2)"
                                            : ""));
        } else if (qp != null) {
            assume(qp, made.granted(), made.srq() != 0);
        }
        if (refusal == null && made.byRdmaCm()) {
            process.unknown("the states of rdma_cm's QPs", ModifyCalls.RDMA_CM);
        }
    }

    void onQpAdopted(Entry.QpAdopted found) {
        TracedDevice device = process.devices.get(found.context());
        if (device != null) {
            TracedQp qp = new TracedQp(found.id(), device, found.type(), found.qpNum(), null);
            if (add(qp)) {
                assume(qp, AMPLE, false);
            }
            process.unknown(
                    "the past of " + qp,
                    "a vendor's library or the parent process created it, so the trace lacks some of its calls");
        }
    }

    void onGroup(Entry.GroupChanged change) {
        Errno refusal = change.refusal();
        TracedQp qp = process.qps.get(change.qp());
        if (refusal != null) {
            reporter.refused(
                    change.attach() ? "ibv_attach_mcast" : "ibv_detach_mcast",
                    refusal,
                    List.of(),
                    false,
                    process.place,
                    () -> ValueChecks.text(change.group()));
        } else if (qp != null && qp.handle != null) {
            // Only what it means for a destroy is judged.
            qp.device.judge(new Observation.GroupChanged(qp.handle, change.group(), change.attach(), null));
        }
    }

    void onCall(Entry.Called call) {
        Errno refusal = call.refusal();
        if (call.verb().equals("ibv_rereg_mr")) {
            process.regions.forget(call.id());
        }
        if (refusal == null) {
            return;
        }
        TracedDevice device = process.ownerOf(call.id()).orElse(null);
        List<RefusalReason> reasons = device != null && device.handles.get(call.id()) instanceof Srq srq
                ? device.model()
                        .reasons(new Observation.RecvsPosted(srq, List.of(new RecvWr(0, List.of())), refusal, 0))
                : List.of();
        reasons = Seq.map(reasons, reason -> reworded(reason, reason.why() + ", or num_sge is over its max_sge"));
        reporter.refused(call.verb(), refusal, reporter.problems(reasons), false, process.place, () -> "");
    }

    void onDestroy(Entry.Destroyed destroy) {
        int id = destroy.id();
        Errno refusal = destroy.refusal();
        TracedQp qp = process.qps.get(id);
        TracedDevice device = qp != null ? qp.device : process.ownerOf(id).orElse(null);
        Handle handle = qp != null ? qp.handle : device == null ? null : device.handles.get(id);
        Supplier<String> subject = () -> Objects.toString(qp, "");
        if (refusal != null) {
            // The model has no regions, and no PD that holds nothing else.
            TracedDevice asked = device != null
                    ? device
                    : process.devices.values().stream()
                            .filter(TracedDevice::hasModel)
                            .findFirst()
                            .orElse(null);
            List<RefusalReason> reasons = asked == null || (qp != null && handle == null)
                    ? List.of()
                    : asked.model()
                            .reasons(
                                    new Observation.Destroyed(Objects.requireNonNullElse(handle, new Pd(-1)), refusal));
            reasons = Seq.map(
                    reasons,
                    reason -> process.regions
                            .liveIn(id)
                            .filter(place -> reason.accepted() != null)
                            .map(place -> reworded(reason, "the region from " + place + " uses it"))
                            .orElse(reason));
            reporter.refused(destroy.verb(), refusal, reporter.problems(reasons), false, process.place, subject);
            return;
        }
        if (device != null && handle != null) {
            reporter.accepted(
                    device,
                    destroy.verb(),
                    device.judge(new Observation.Destroyed(handle, null)).violations(),
                    List.of(),
                    process.place,
                    subject);
            device.handles.remove(id);
        }
        process.regions.remove(id, process.ns);
        TracedDevice closed = process.devices.remove(id);
        if (closed != null && closed.numbered.isEmpty()) {
            closed.close();
        }
        process.unmatchedCqs.remove(id);
        destroyedQps.remove(id);
        if (qp != null) {
            process.qps.remove(id);
            qp.device.numbered.remove(qp.qpNum, qp);
            qp.handle = null;
            if (qp.created != null && qp.hasCqs && (qp.traffic.hasPosts || qp.reset != null || qp.created.srq() != 0)) {
                IntStream.of(qp.created.sendCq(), qp.created.recvCq())
                        .distinct()
                        .forEach(this::boundDestroyed);
            }
        }
    }

    void onEmpty(int id) {
        destroyedQps.remove(id);
        process.ownerOf(id).ifPresent(device -> {
            if (device.handles.get(id) instanceof Cq cq) {
                device.judge(new Observation.Polled(cq, List.of(), null, false, 0));
            }
        });
    }

    private void boundDestroyed(int cq) {
        if (destroyedQps.merge(cq, 1, Integer::sum) > MOST_DESTROYED) {
            process.unmatchedCqs.add(cq);
            process.unknown(
                    "which request each completion is for",
                    "more than " + MOST_DESTROYED + " of a CQ's QPs were destroyed with no empty poll");
            onEmpty(cq);
        }
    }

    /** Another thread's destroy may have freed the number, and not have been recorded yet. */
    private boolean add(TracedQp qp) {
        for (TracedQp earlier : Arrays.asList(qp.device.numbered.get(qp.qpNum), process.qps.get(qp.id))) {
            if (earlier != null && earlier.handle != null) {
                earlier.device.judge(new Observation.Destroyed(earlier.handle, null));
                earlier.handle = null;
                earlier.hasCqs = false;
            }
        }
        boolean added = process.add(qp);
        if (added) {
            qp.device.numbered.put(qp.qpNum, qp);
        }
        return added;
    }

    /** Gives the model a QP whose creation is not judged. Its modifies and posts are, one by one. */
    private static void assume(TracedQp qp, QpCap cap, boolean hasSrq) {
        if (qp.type != null && qp.device.hasModel()) {
            qp.handle = new Qp(qp.id, qp.qpNum, cap);
            QpInitAttr init =
                    new QpInitAttr(qp.type, UNKNOWN_CQ, UNKNOWN_CQ, hasSrq ? UNKNOWN_SRQ : null, cap, false, 1);
            qp.device.judge(new Observation.QpCreated(UNKNOWN_PD, init, made(qp.handle, null)));
        }
    }

    private Pd pd(int context, int id) {
        TracedDevice device = process.devices.get(context);
        if (id != 0 && device != null && device.hasModel()) {
            device.handles.putIfAbsent(id, new Pd(id));
        }
        return new Pd(id);
    }

    private void create(String verb, int context, Supplier<String> subject, Observation.Creation call) {
        TracedDevice device = process.devices.get(context);
        Handle handle = call.made().handle();
        judge(verb, device, subject, call);
        if (device != null && device.hasModel() && handle != null && handle.id() != 0) {
            device.handles.put((int) handle.id(), handle);
        }
    }

    /** A refusal is only explained. The model would take one without a reason for a violation, and the trace cannot show that. */
    private void judge(String verb, @Nullable TracedDevice device, Supplier<String> subject, Observation call) {
        List<Problem> problems = device == null || !device.hasModel()
                ? List.of()
                : reporter.problems(device.model().reasons(call));
        Errno refusal = call.refusal();
        if (refusal != null) {
            reporter.refused(verb, refusal, problems, false, process.place, subject);
        } else if (device != null && device.hasModel()) {
            reporter.accepted(device, verb, device.judge(call).violations(), problems, process.place, subject);
        }
    }

    private static <H extends Handle> Observation.Made<H> made(H handle, @Nullable Errno refusal) {
        return new Observation.Made<>(refusal == null ? handle : null, refusal);
    }

    private static RefusalReason reworded(RefusalReason reason, String why) {
        return new RefusalReason(reason.rule(), why, reason.accepted());
    }
}
