package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.SharedReceiveQueue;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.SrqAttr;
import java.util.List;

/** Judges the modify and the query of a shared receive queue. */
final class SrqJudge {
    private SrqJudge() {}

    static Ruling modify(Context context, DeviceState world, Observation.SrqModified modified) {
        SharedReceiveQueue srq = world.shared().srq(modified.srq());
        int most = context.device().limit(Limit.MAX_SRQ_WR);
        boolean resizes = modified.maxWr().isPresent();
        int size = modified.maxWr().orElse(srq.size());
        int limit = modified.limit().orElse(srq.limit());
        boolean sizeIsExact = !resizes && !srq.resized();
        Ruling ruling = new Admission(context.laws(), RuleId.SRQ_MODIFY_ACCEPTED)
                .mustRefuse(
                        resizes && Integer.compareUnsigned(size, most) > 0,
                        RuleId.SRQ_MODIFY_REFUSED,
                        "max_wr is over the limit of " + most)
                .mustRefuse(
                        modified.limit().isPresent() && Integer.compareUnsigned(limit, sizeIsExact ? size : most) > 0,
                        RuleId.SRQ_MODIFY_REFUSED,
                        "srq_limit is above the size")
                .latitude(resizes && size == most, RuleId.CREATE_CAPACITY_AT_LIMIT, "max_wr is at the limit")
                .latitude(
                        limit >= size || (resizes && size < srq.entries().size()),
                        RuleId.SRQ_MODIFY_TIGHT,
                        "it leaves no room")
                .judge(world, modified.refusal());
        SharedReceiveQueue changed = (resizes ? srq.resizedTo(size) : srq).withLimit(limit);
        return modified.refusal() != null
                ? ruling
                : ruling.branch(each -> {
                    DeviceState stored = each.with(each.shared().with(modified.srq(), changed));
                    // Hardware that is armed below its limit need not wait for a message.
                    return srq.entries().size() >= limit
                            ? List.of(stored)
                            : List.of(
                                    stored,
                                    each.with(each.shared().with(modified.srq(), changed.withLimit(0)))
                                            .raising(ExpectedEvent.of(
                                                    modified.srq(), EventType.SRQ_LIMIT_REACHED, RuleId.SRQ_LIMIT)));
                });
    }

    static Ruling query(Context context, DeviceState world, Observation.SrqQueried queried) {
        SharedReceiveQueue srq = world.shared().srq(queried.srq());
        SrqAttr answer = queried.attr();
        Rule rule = context.rule(RuleId.SRQ_QUERY);
        if (answer.maxWr() < srq.size()) {
            return new Ruling.Objection(rule, "max_wr of at least " + srq.size());
        }
        if (answer.srqLimit() != srq.limit()) {
            return new Ruling.Objection(rule, "srq_limit=" + srq.limit(), 0, srq.limit() == 0);
        }
        return Ruling.of(world.noting(RuleHit.kept(rule))
                .with(world.shared().with(queried.srq(), srq.reportedAs(answer.maxWr()))));
    }
}
