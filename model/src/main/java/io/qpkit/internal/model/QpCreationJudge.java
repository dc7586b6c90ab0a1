package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.model.internal.state.WorkQueue;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/** Whether a QP had to be created or refused, and whether its number and capacities are right. */
final class QpCreationJudge {
    private final Context context;
    private final DeviceState world;
    private final Observation.QpCreated created;
    private final QpInitAttr attr;
    private final Map<Capacity, ToIntFunction<QpCap>> capacities = new LinkedHashMap<>();

    QpCreationJudge(Context context, DeviceState world, Observation.QpCreated created) {
        this.context = context;
        this.world = world;
        this.created = created;
        this.attr = created.attr();
        QpCap cap = attr.cap();
        // A queue of no requests need not be made, and then has no entries to write back.

        capacities.put(new Capacity("max_send_wr", cap.maxSendWr(), Limit.MAX_QP_WR), QpCap::maxSendWr);
        capacities.put(
                new Capacity("max_send_sge", cap.maxSendSge(), Limit.MAX_SGE),
                granted -> cap.maxSendWr() == 0 ? cap.maxSendSge() : granted.maxSendSge());
        if (attr.srq() == null) {
            capacities.put(new Capacity("max_recv_wr", cap.maxRecvWr(), Limit.MAX_QP_WR), QpCap::maxRecvWr);
            capacities.put(
                    new Capacity("max_recv_sge", cap.maxRecvSge(), Limit.MAX_SGE),
                    granted -> cap.maxRecvWr() == 0 ? cap.maxRecvSge() : granted.maxRecvSge());
        }
    }

    Ruling judge() {
        Qp qp = created.made().handle();
        Ruling ruling = admission().judge(world, created.made().refusal());
        if (qp == null) {
            return ruling;
        }
        for (Map.Entry<Capacity, ToIntFunction<QpCap>> capacity : capacities.entrySet()) {
            ruling = ruling.then(each -> capacity.getKey()
                    .writtenBack(context, each, capacity.getValue().applyAsInt(qp.cap())));
        }
        Control fresh = new Control(QpState.RESET, context.rule(RuleId.CREATE_ACCEPTED), QpAttr.EMPTY, Set.of(), null);
        return ruling.then(each -> number(each, qp.qpNum()))
                .map(each -> each.with(new QueuePair(
                        each.qps().size(),
                        qp,
                        created.pd(),
                        attr,
                        fresh,
                        WorkQueue.empty(),
                        WorkQueue.empty(),
                        TransportState.FRESH)));
    }

    Admission admission() {
        DeviceInfo device = context.device();
        QpType type = attr.type();
        Admission admission = new Admission(context.laws(), RuleId.CREATE_ACCEPTED)
                .mustRefuse(
                        !device.qpTypes().contains(type),
                        RuleId.CREATE_UNSUPPORTED_TYPE,
                        "the device does not list " + type)
                .mustRefuse(attr.sendCq() == null || attr.recvCq() == null, RuleId.CREATE_MISSING_CQ, "a CQ is missing")
                .mustRefuse(
                        isSpecial() && (attr.portNum() < 1 || attr.portNum() > device.limit(Limit.PHYS_PORT_CNT)),
                        RuleId.CREATE_SPECIAL_PORT,
                        "there is no port " + attr.portNum())
                .mustRefuse(
                        isSpecial()
                                && world.live(qp ->
                                                qp.type() == type && qp.init().portNum() == attr.portNum())
                                        .isPresent(),
                        RuleId.CREATE_SPECIAL_ONE_PER_PORT,
                        "the port has its " + type + " QP")
                .latitude(
                        attr.srq() != null && type != QpType.RC && type != QpType.UD,
                        RuleId.CREATE_SRQ_UC,
                        type + " has an SRQ")
                .latitude(
                        attr.srq() != null
                                && (attr.cap().maxRecvWr() != 0 || attr.cap().maxRecvSge() != 0),
                        RuleId.CREATE_SRQ_IGNORES_RECV_CAPACITY,
                        "it has an SRQ and receive capacities");
        capacities.keySet().forEach(capacity -> capacity.check(admission, device));
        if (attr.cap().maxInlineData() != 0) {
            Qp qp = created.made().handle();
            boolean granted = qp != null
                    && Integer.compareUnsigned(
                                    qp.cap().maxInlineData(), attr.cap().maxInlineData())
                            >= 0;
            admission.latitude(
                    context.rule(RuleId.CREATE_CAPACITY_INLINE),
                    "it asks for inline data",
                    granted ? Outcome.ACCEPTED : Outcome.IGNORED);
        }
        return admission;
    }

    private Ruling number(DeviceState each, int qpNum) {
        Rule rule = context.rule(isSpecial() ? RuleId.CREATE_QP_NUMBER_SPECIAL : RuleId.CREATE_QP_NUMBER_ORDINARY);
        int special = attr.type() == QpType.SMI ? 0 : 1;
        boolean right = isSpecial()
                ? qpNum == special
                : qpNum > 1 && qpNum < (1 << 24) && each.numbered(qpNum).isEmpty();
        return right
                ? Ruling.of(each.noting(RuleHit.kept(rule)))
                : new Ruling.Objection(rule, isSpecial() ? "qp_num=" + special : "a free qp_num from 2 to 0xffffff");
    }

    private boolean isSpecial() {
        return attr.type() == QpType.SMI || attr.type() == QpType.GSI;
    }
}
