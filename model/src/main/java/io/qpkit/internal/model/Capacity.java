package io.qpkit.internal.model;

import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Limit;

/** One capacity of a create call, with the limit that bounds it. */
record Capacity(String name, int asked, Limit limit) {
    void check(Admission admission, DeviceInfo device) {
        int most = device.limit(limit);
        boolean over = Integer.compareUnsigned(asked, most) > 0;
        admission
                .latitude(
                        over && limit == Limit.MAX_SGE,
                        RuleId.CREATE_CAPACITY_SGE_OVER_LIMIT,
                        name + " is over max_sge")
                .mustRefuse(
                        over && limit != Limit.MAX_SGE,
                        RuleId.CREATE_CAPACITY_OVER_LIMIT,
                        name + "=" + Integer.toUnsignedString(asked) + " is over the limit of " + most)
                .latitude(asked == most, RuleId.CREATE_CAPACITY_AT_LIMIT, name + " is at the limit")
                .latitude(asked == 0, RuleId.CREATE_CAPACITY_ZERO, name + " is 0");
    }

    Ruling writtenBack(Context context, DeviceState world, int granted) {
        Rule rule = context.rule(RuleId.CREATE_CAPACITY_WRITTEN_BACK);
        Outcome way = granted == asked ? Outcome.EXACT : Outcome.ROUNDED;
        return Integer.compareUnsigned(granted, asked) >= 0
                ? Ruling.of(world.noting(RuleHit.kept(rule))
                        .noting(new RuleHit(context.rule(RuleId.CREATE_CAPACITY_ROUNDING), way.outcome())))
                : new Ruling.Objection(
                        rule, name + " of at least " + Integer.toUnsignedString(asked) + ", not " + granted);
    }
}
