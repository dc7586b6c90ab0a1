package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.Problem;
import io.qpkit.internal.explain.Sheet;
import io.qpkit.internal.explain.ValueChecks;
import io.qpkit.internal.kit.trace.TraceFinding.Kind;
import io.qpkit.internal.model.CallChecks;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RefusalReason;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.trace.Entry;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.SrqAttr;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the calls that create and destroy. */
final class ObjectCalls {
    private static final Pd PD = new Pd(1);

    private final TracedProcess process;
    private final Counsel counsel;
    /** How many queues of live QPs use each CQ or SRQ. */
    private final Map<Integer, Integer> users = new HashMap<>();

    private final Map<Integer, Set<Gid>> groups = new HashMap<>();

    ObjectCalls(TracedProcess process) {
        this.process = process;
        this.counsel = process.counsel;
    }

    void onDevice(Entry.DeviceSeen seen) {
        process.devices.put(seen.context(), new TracedDevice(counsel, seen));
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
            counsel.refused(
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
        judge(
                "ibv_create_cq",
                made.context(),
                made.refusal(),
                () -> "cqe=" + Integer.toUnsignedString(made.cqe()),
                checks -> checks.createCq(made.cqe()),
                new Observation.CqCreated(made.cqe(), new Observation.Made<>(new Cq(1, made.grantedCqe()), null)));
    }

    void onSrq(Entry.SrqCreated made) {
        SrqAttr asked = made.asked();
        Srq srq = new Srq(1, made.granted().maxWr(), made.granted().maxSge());
        judge(
                "ibv_create_srq",
                made.context(),
                made.refusal(),
                () -> "max_wr=" + Integer.toUnsignedString(asked.maxWr()) + " max_sge="
                        + Integer.toUnsignedString(asked.maxSge()),
                checks -> checks.createSrq(asked),
                new Observation.SrqCreated(PD, asked.maxWr(), asked.maxSge(), new Observation.Made<>(srq, null)));
    }

    void onSrqModified(Entry.SrqModified modify) {
        Errno refusal = modify.refusal();
        if (refusal != null) {
            counsel.findings()
                    .add(
                            Kind.REFUSED,
                            List.of(RuleId.SRQ_MODIFY_REFUSED, refusal),
                            process.place,
                            () -> "ibv_modify_srq"
                                    + (modify.maxWr().isPresent()
                                            ? " max_wr=" + modify.maxWr().getAsInt()
                                            : "")
                                    + (modify.limit().isPresent()
                                            ? " srq_limit=" + modify.limit().getAsInt()
                                            : "") + ": " + Counsel.text(refusal),
                            sheet -> {
                                if (modify.maxWr().isPresent()) {
                                    sheet.field(
                                            "possibly",
                                            "the device cannot resize an SRQ; see IBV_DEVICE_SRQ_RESIZE in ibv_devinfo -v");
                                }
                                Stream.of(RuleId.SRQ_MODIFY_REFUSED, RuleId.SRQ_MODIFY_TIGHT)
                                        .forEach(law -> sheet.field(
                                                "possibly",
                                                Sheet.cite(counsel.laws().rule(law))));
                            });
        }
    }

    void onAh(Entry.AhCreated made) {
        TracedDevice device = process.devices.get(made.context());
        int port = made.attr().portNum();
        ValueChecks checks = device == null ? null : device.checks(port);
        List<Problem> problems = checks == null ? List.of() : checks.address(made.attr());
        Errno refusal = made.refusal();
        if (refusal != null) {
            counsel.refused(
                    "ibv_create_ah", refusal, problems, device != null && device.isRoce(port), process.place, () -> "");
        } else {
            problems.forEach(problem -> counsel.accepted(problem, process.place, () -> "ibv_create_ah: accepted"));
            if (device != null) {
                device.onAddressHandle(made.attr());
            }
        }
    }

    void onQp(Entry.QpCreated made) {
        QpType type = made.type();
        Errno refusal = made.refusal();
        TracedDevice device = process.devices.get(made.context());
        if (made.plain() && (type == QpType.RC || type == QpType.UC || type == QpType.UD)) {
            QpInitAttr init = new QpInitAttr(
                    type,
                    made.sendCq() == 0 ? null : new Cq(1, 1),
                    made.recvCq() == 0 ? null : new Cq(1, 1),
                    made.srq() == 0 ? null : new Srq(1, 1, 1),
                    made.asked(),
                    made.sqSigAll(),
                    1);
            Qp qp = new Qp(1, made.qpNum(), made.granted());
            judge(
                    "ibv_create_qp",
                    made.context(),
                    refusal,
                    type::name,
                    checks -> checks.createQp(init, refusal == null ? qp : null),
                    new Observation.QpCreated(PD, init, new Observation.Made<>(qp, null)));
        } else if (refusal != null) {
            counsel.refused(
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
        }
        if (refusal == null
                && device != null
                && process.add(new TracedQp(made.id(), device, type, made.qpNum(), made))) {
            count(made, 1);
            if (made.byRdmaCm()) {
                process.unknown("the states of rdma_cm's QPs", ModifyCalls.RDMA_CM);
            }
        }
    }

    void onQpAdopted(Entry.QpAdopted found) {
        TracedDevice device = process.devices.get(found.context());
        if (device != null) {
            TracedQp qp = new TracedQp(found.id(), device, found.type(), found.qpNum(), null);
            process.add(qp);
            process.unknown(
                    "the past of " + qp,
                    "a vendor's library or the parent process created it, so the trace lacks some of its calls");
        }
    }

    void onGroup(Entry.GroupChanged change) {
        Errno refusal = change.refusal();
        if (refusal != null) {
            counsel.refused(
                    change.attach() ? "ibv_attach_mcast" : "ibv_detach_mcast",
                    refusal,
                    List.of(),
                    false,
                    process.place,
                    () -> ValueChecks.text(change.group()));
        } else if (change.attach()) {
            groups.computeIfAbsent(change.qp(), unused -> new HashSet<>()).add(change.group());
        } else if (groups.containsKey(change.qp())) {
            groups.get(change.qp()).remove(change.group());
        }
    }

    void onCall(Entry.Called call) {
        Errno refusal = call.refusal();
        if (call.verb().equals("ibv_rereg_mr")) {
            process.regions.forget(call.id());
        }
        if (call.verb().equals("ibv_post_srq_recv") && Errno.ENOMEM.equals(refusal)) {
            counsel.refused(
                    call.verb(),
                    Errno.ENOMEM,
                    RuleId.POST_QUEUE_FULL,
                    process.place,
                    () -> "",
                    () -> "the SRQ is full, or num_sge is over its max_sge");
        } else if (refusal != null) {
            counsel.refused(call.verb(), refusal, List.of(), false, process.place, () -> "");
        }
    }

    void onDestroy(Entry.Destroyed destroy) {
        int id = destroy.id();
        Errno refusal = destroy.refusal();
        Set<Gid> attached = groups.getOrDefault(id, Set.of());
        if (refusal == null) {
            if (users.remove(id) != null) {
                counsel.breach(
                        counsel.laws().rule(RuleId.DESTROY_IN_USE),
                        "EBUSY, since " + user(id) + " uses it",
                        process.place,
                        () -> destroy.verb() + ": accepted");
            }
            process.regions.remove(id, process.ns);
            process.devices.remove(id);
            groups.remove(id);
            TracedQp qp = process.qps.remove(id);
            if (qp != null && qp.created != null) {
                count(qp.created, -1);
            }
        } else if (!refusal.equals(Errno.EBUSY)) {
            counsel.refused(destroy.verb(), refusal, List.of(), false, process.place, () -> "");
        } else if (!attached.isEmpty()) {
            counsel.refused(
                    destroy.verb(),
                    refusal,
                    RuleId.DESTROY_ATTACHED,
                    process.place,
                    () -> Objects.toString(process.qps.get(id), ""),
                    () -> "it is attached to "
                            + ValueChecks.text(attached.iterator().next()));
        } else {
            counsel.refused(
                    destroy.verb(),
                    refusal,
                    RuleId.DESTROY_IN_USE,
                    process.place,
                    () -> "",
                    () -> user(id) + " still uses it");
        }
    }

    private void judge(
            String verb,
            int context,
            @Nullable Errno refusal,
            Supplier<String> subject,
            Function<CallChecks, List<RefusalReason>> grounds,
            Observation.Creation ifAccepted) {
        TracedDevice device = process.devices.get(context);
        ValueChecks checks = device == null ? null : device.checks(1);
        List<Problem> problems = checks == null ? List.of() : counsel.problems(grounds.apply(checks.calls()));
        if (refusal != null) {
            counsel.refused(verb, refusal, problems, false, process.place, subject);
        } else if (checks != null) {
            Supplier<String> title = () -> verb + " " + subject.get() + ": accepted";
            problems.stream()
                    .filter(problem -> problem.weight() != Problem.Weight.REFUSED)
                    .forEach(problem -> counsel.accepted(problem, process.place, title));
            checks.calls()
                    .created(ifAccepted)
                    .ifPresent(broken -> counsel.breach(broken.rule(), broken.expected(), process.place, title));
        }
    }

    private void count(Entry.QpCreated qp, int change) {
        if (qp.plain() && qp.type() != QpType.XRC_INI && qp.type() != QpType.XRC_TGT) {
            IntStream.of(qp.sendCq(), qp.recvCq(), qp.srq())
                    .filter(id -> id != 0 && (change > 0 || users.containsKey(id)))
                    .forEach(id -> users.merge(id, change, (count, more) -> count + more == 0 ? null : count + more));
        }
    }

    private String user(int id) {
        return process.qps.values().stream()
                .filter(qp -> id != 0
                        && qp.created != null
                        && List.of(qp.created.pd(), qp.created.sendCq(), qp.created.recvCq(), qp.created.srq())
                                .contains(id))
                .map(TracedQp::toString)
                .findFirst()
                .or(() -> process.regions.liveIn(id).map(place -> "the region from " + place))
                .orElse("an SRQ, an address handle, a window or another object");
    }
}
