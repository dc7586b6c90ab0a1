package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RefusalReason;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.internal.rules.Fault;
import io.qpkit.internal.rules.FaultRule;
import io.qpkit.model.internal.checks.Checks;
import io.qpkit.model.internal.rules.create.OtherObjects;
import io.qpkit.model.internal.rules.create.QpCreation;
import io.qpkit.model.internal.rules.modify.Modification;
import io.qpkit.model.internal.rules.modify.ModifyCheck;
import io.qpkit.model.internal.rules.post.RecvPost;
import io.qpkit.model.internal.rules.post.SendPost;
import io.qpkit.model.internal.state.Context;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.LocalErrors;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.DeviceInfo;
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
import org.jspecify.annotations.Nullable;

/** Why a single call has to be refused, or may be. Each QP is taken to be alone, with empty queues. */
public final class CallChecks {
    private static final Pd PD = new Pd(1);
    private static final Cq CQ = new Cq(1, 1);
    private static final QpCap NO_CAP = new QpCap(0, 0, 0, 0, 0);

    private final DeviceState empty;

    public CallChecks(RuleIndex rules, DeviceInfo device) {
        this.empty = DeviceState.empty(new Context(rules, device, Inventory.EMPTY, Labels.NONE, false));
    }

    public List<RefusalReason> modify(QpType type, QpState state, QpAttr attr, AttrMask mask) {
        QueuePair qp = qp(type, state, NO_CAP, null);
        return new ModifyCheck(empty.withQps(List.of(qp)), new Observation.QpModified(qp.handle(), attr, mask, null))
                .admission()
                .reasons();
    }

    /** {@code made} is null if the call was refused. */
    public List<RefusalReason> createQp(QpInitAttr attr, @Nullable Qp made) {
        return new QpCreation(empty, new Observation.QpCreated(PD, attr, new Observation.Made<>(made, null)))
                .admission()
                .reasons();
    }

    /** What the model makes of a create call that succeeded, with the capacities and the number that it gave. */
    public Optional<Violation> created(Observation.Creation creation) {
        return Checks.ofCall(empty, creation).get(0).violations().stream().findFirst();
    }

    public List<RefusalReason> createCq(int cqe) {
        return OtherObjects.admission(empty, new Observation.CqCreated(cqe, new Observation.Made<>(null, null)))
                .reasons();
    }

    public List<RefusalReason> createSrq(SrqAttr attr) {
        return OtherObjects.admission(
                        empty,
                        new Observation.SrqCreated(PD, attr.maxWr(), attr.maxSge(), new Observation.Made<>(null, null)))
                .reasons();
    }

    public List<RefusalReason> createAh(AhAttr attr) {
        return OtherObjects.admission(empty, new Observation.AhCreated(PD, attr, new Observation.Made<>(null, null)))
                .reasons();
    }

    public List<RefusalReason> postSend(QpType type, QpState state, QpCap cap, SendWr wr) {
        return new SendPost(empty, qp(type, state, cap, null), new Request(wr, 0))
                .accepted()
                .reasons();
    }

    /** The rules under which the send may be refused for an error of its own, apart from its keys. */
    public List<Rule> faultsAtPost(QpType type, QpAttr attrs, SendWr wr) {
        QueuePair fresh = qp(type, QpState.RTS, NO_CAP, null);
        return LocalErrors.atPost(empty, fresh.with(fresh.control().withAttrs(attrs)), new Request(wr, 0)).stream()
                .filter(error -> error != Fault.SEND_LKEY && error != Fault.LOCAL_KEY)
                .flatMap(error -> empty.context().rules().error(error, type).stream())
                .map(FaultRule::rule)
                .toList();
    }

    public List<RefusalReason> postRecv(QpType type, QpState state, QpCap cap, boolean hasSrq, RecvWr wr) {
        return new RecvPost(empty, wr)
                .accepted(qp(type, state, cap, hasSrq ? new Srq(1, 1, 1) : null))
                .reasons();
    }

    private QueuePair qp(QpType type, QpState state, QpCap cap, @Nullable Srq srq) {
        return QueuePair.created(
                0,
                new Qp(1, 2, cap),
                PD,
                new QpInitAttr(type, CQ, CQ, srq, cap, false, 1),
                Control.of(state, Modification.newState(empty), false));
    }
}
