package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.SharedReceiveQueue;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.Srq;
import java.util.List;
import java.util.Set;

/** Judges the calls that make a PD, a CQ, a region, an address handle or an SRQ, or that join a multicast group. */
final class ObjectJudge {
    private ObjectJudge() {}

    static Ruling judge(Context context, DeviceState world, Observation observation) {
        Admission admission = new Admission(context.laws(), RuleId.CREATE_OTHER_OBJECTS);
        if (observation instanceof Observation.PdAllocated allocated) {
            return admission.judge(world, allocated.made().refusal());
        }
        if (observation instanceof Observation.MrRegistered registered) {
            Set<Access> access = registered.access();
            return !access.contains(Access.LOCAL_WRITE)
                            && (access.contains(Access.REMOTE_WRITE) || access.contains(Access.REMOTE_ATOMIC))
                    ? Ruling.beyond(world, "a region allows remote writes and no local ones")
                    : admission.judge(world, registered.made().refusal());
        }
        if (observation instanceof Observation.AhCreated created) {
            if (AddressChecks.isAnotherPort(context.device(), created.attr().portNum())) {
                return Ruling.beyond(world, "an address handle names a port other than the one under test");
            }
            AddressChecks.apply(admission, context.device(), created.attr(), "ah_attr");
            return admission.judge(world, created.made().refusal());
        }
        if (observation instanceof Observation.CqCreated created) {
            return cq(context, world, admission, created);
        }
        if (observation instanceof Observation.SrqCreated created) {
            return srq(context, world, admission, created);
        }
        return group(context, world, (Observation.GroupChanged) observation);
    }

    private static Ruling cq(Context context, DeviceState world, Admission admission, Observation.CqCreated created) {
        Capacity size = new Capacity("cqe", created.cqe(), Limit.MAX_CQE);
        size.check(admission, context.device());
        Cq cq = created.made().handle();
        return admission
                .judge(world, created.made().refusal())
                .then(each -> cq == null ? Ruling.of(each) : size.writtenBack(context, each, cq.cqe()));
    }

    private static Ruling srq(Context context, DeviceState world, Admission admission, Observation.SrqCreated created) {
        Capacity size = new Capacity("max_wr", created.maxWr(), Limit.MAX_SRQ_WR);
        Capacity entries = new Capacity("max_sge", created.maxSge(), Limit.MAX_SRQ_SGE);
        size.check(admission, context.device());
        entries.check(admission, context.device());
        Ruling ruling = admission.judge(world, created.made().refusal());
        Srq srq = created.made().handle();
        return srq == null
                ? ruling
                : ruling.then(each -> size.writtenBack(context, each, srq.maxWr()))
                        .then(each -> entries.writtenBack(context, each, srq.maxSge()))
                        .map(each -> each.with(each.shared()
                                .with(srq, new SharedReceiveQueue(created.pd(), List.of(), srq.maxWr(), false, 0))));
    }

    private static Ruling group(Context context, DeviceState world, Observation.GroupChanged changed) {
        QpType type = world.qp(changed.qp()).type();
        boolean member =
                context.inventory().memberships().contains(new Inventory.Membership(changed.qp(), changed.group()));
        return new Admission(context.laws(), RuleId.MULTICAST_ATTACH)
                .mustRefuse(
                        type != QpType.UD && type != QpType.RAW_PACKET, RuleId.MULTICAST_ATTACH, "the QP is " + type)
                .mustRefuse(
                        !changed.group().isMulticast(),
                        RuleId.MULTICAST_ATTACH,
                        changed.group() + " is no multicast GID")
                .mayRefuse(!changed.attach() && !member, RuleId.MULTICAST_ATTACH)
                .judge(world, changed.refusal());
    }
}
