package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.RefusalReason;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.internal.rules.Fault;
import io.qpkit.internal.rules.FaultRule;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.model.internal.state.WorkQueue;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.LocalFaults;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.SrqAttr;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The model's checks of single calls, for a caller who has seen too little of the device to keep a {@link Model}. Each QP
 * is taken to be alone, with empty queues.
 */
public final class CallChecks {
    private static final Pd PD = new Pd(1);
    private static final Cq CQ = new Cq(1, 1);
    private static final QpCap NO_CAP = new QpCap(0, 0, 0, 0, 0);

    private final Context context;

    public CallChecks(RuleIndex laws, DeviceInfo device) {
        this.context = new Context(laws, device, Inventory.EMPTY);
    }

    public List<RefusalReason> modify(QpType type, QpState state, QpAttr attr, AttrMask mask) {
        QueuePair qp = qp(type, state, NO_CAP, null);
        return new ModifyJudge(
                        context, DeviceState.EMPTY.with(qp), new Observation.QpModified(qp.handle(), attr, mask, null))
                .admission()
                .grounds();
    }

    /** {@code made} is null if the call was refused. */
    public List<RefusalReason> createQp(QpInitAttr attr, @Nullable Qp made) {
        return new QpCreationJudge(
                        context,
                        DeviceState.EMPTY,
                        new Observation.QpCreated(PD, attr, new Observation.Made<>(made, null)))
                .admission()
                .grounds();
    }

    /** What the model makes of a create call that succeeded, with the capacities and the number that it gave. */
    public Optional<Verdict.Violated> created(Observation.Creation creation) {
        Ruling ruling = creation instanceof Observation.QpCreated qp
                ? new QpCreationJudge(context, DeviceState.EMPTY, qp).judge()
                : ObjectJudge.judge(context, DeviceState.EMPTY, creation);
        return ruling instanceof Ruling.Objection objection
                ? Optional.of(new Verdict.Violated(objection.rule(), objection.expected(), false, ObservedPart.WHOLE))
                : Optional.empty();
    }

    public List<RefusalReason> createCq(int cqe) {
        return capacities(new Capacity("cqe", cqe, Limit.MAX_CQE));
    }

    public List<RefusalReason> createSrq(SrqAttr attr) {
        return capacities(
                new Capacity("max_wr", attr.maxWr(), Limit.MAX_SRQ_WR),
                new Capacity("max_sge", attr.maxSge(), Limit.MAX_SRQ_SGE));
    }

    public List<RefusalReason> createAh(AhAttr attr) {
        Admission admission = new Admission(context.laws(), RuleId.CREATE_OTHER_OBJECTS);
        AddressChecks.apply(admission, context.device(), attr, "ah_attr");
        return admission.grounds();
    }

    public List<RefusalReason> postSend(QpType type, QpState state, QpCap cap, SendWr wr) {
        QueuePair qp = qp(type, state, cap, null);
        return new SendPostJudge(context, qp.handle(), new Request(wr, 0))
                .admission(DeviceState.EMPTY, qp)
                .grounds();
    }

    /** The rules under which the send may be refused for a fault of its own, apart from its keys. */
    public List<Rule> faultsAtPost(QpType type, QpAttr attrs, SendWr wr) {
        QueuePair fresh = qp(type, QpState.RTS, NO_CAP, null);
        return LocalFaults.atPost(
                        context, DeviceState.EMPTY, fresh.with(fresh.control().withAttrs(attrs)), new Request(wr, 0))
                .stream()
                .filter(fault -> fault != Fault.SEND_LKEY && fault != Fault.LOCAL_KEY)
                .flatMap(fault -> context.laws().fault(fault, type).stream())
                .map(FaultRule::rule)
                .toList();
    }

    public List<RefusalReason> postRecv(QpType type, QpState state, QpCap cap, boolean hasSrq, RecvWr wr) {
        QueuePair qp = qp(type, state, cap, hasSrq ? new Srq(1, 1, 1) : null);
        return new RecvPostJudge(context, qp.handle(), wr)
                .admission(DeviceState.EMPTY, qp)
                .grounds();
    }

    private List<RefusalReason> capacities(Capacity... capacities) {
        Admission admission = new Admission(context.laws(), RuleId.CREATE_OTHER_OBJECTS);
        for (Capacity capacity : capacities) {
            capacity.check(admission, context.device());
        }
        return admission.grounds();
    }

    private QueuePair qp(QpType type, QpState state, QpCap cap, @Nullable Srq srq) {
        return new QueuePair(
                0,
                new Qp(1, 2, cap),
                PD,
                new QpInitAttr(type, CQ, CQ, srq, cap, false, 1),
                new Control(state, context.rule(RuleId.TRANSITION_NEW_STATE), QpAttr.EMPTY, Set.of(), null),
                WorkQueue.empty(),
                WorkQueue.empty(),
                TransportState.FRESH);
    }
}
