package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Naming;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.rules.Amount;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;

/** Destroys what is in use, overruns a CQ, or creates an object of an unusual size. */
record Lifetimes(DeviceInfo device, Cast cast) {
    void act(Role role, Dice dice) {
        String name = cast.newName("o");
        Step qp = Step.of(Verb.CREATE_QP, name).with(Keys.TYPE, role.type()).with(Keys.PEER, name);
        switch (dice.below(9)) {
            case 0, 1 ->
                cast.add(Step.of(
                        Verb.DESTROY,
                        dice.of(
                                Naming.pd(role.creation),
                                role.pollSends().subject(),
                                role.creation.get(Keys.SRQ, role.pollReceives().subject()))));
            case 2 -> overrun(qp, dice);
            case 3 ->
                cast.add(
                        device.has(Feature.SRQ)
                                ? qp.with(Keys.SRQ, cast.newName("srq"))
                                        .with(
                                                Keys.MAX_RECV_WR,
                                                Amount.of(Limit.MAX_QP_WR).plus(1))
                                : qp);
            case 4 ->
                cast.add(qp.with(
                        dice.of(Keys.MAX_SEND_WR, Keys.MAX_RECV_WR),
                        dice.oneIn(4) ? Amount.of(0) : smallOrOver(Limit.MAX_QP_WR, dice)));
            case 5 ->
                cast.add(qp.with(
                        dice.of(Keys.MAX_SEND_SGE, Keys.MAX_RECV_SGE),
                        dice.oneIn(4) ? Amount.of(Limit.MAX_SGE) : smallOrOver(Limit.MAX_SGE, dice)));
            case 6 -> {
                Step srq = Step.of(Verb.CREATE_SRQ, name);
                if (device.has(Feature.SRQ)) {
                    cast.add(dice.of(
                            srq.with(Keys.MAX_WR, smallOrOver(Limit.MAX_SRQ_WR, dice)),
                            srq.with(Keys.MAX_SGE, smallOrOver(Limit.MAX_SRQ_SGE, dice))));
                }
            }
            case 7 -> cast.add(Step.of(Verb.CREATE_CQ, name).with(Keys.CQE, smallOrOver(Limit.MAX_CQE, dice)));
            default -> cast.add(NearMisses.astray(Step.of(Verb.CREATE_AH, name), dice));
        }
    }

    private void overrun(Step qp, Dice dice) {
        if (qp.get(Keys.TYPE, QpType.RC) == QpType.GSI) {
            return;
        }
        String cq = cast.newName("cq");
        cast.add(
                Step.of(Verb.CREATE_CQ, cq).with(Keys.CQE, 2),
                qp.with(Keys.RECV_CQ, cq).with(Keys.MAX_RECV_WR, 64),
                Step.of(Verb.BRING, qp.subject()).with(Keys.TO, QpState.ERR),
                Step.of(Verb.POST_RECV, qp.subject()).with(Keys.COUNT, new Size(Size.Base.CQE, dice.of(0, 2))),
                Step.of(Verb.EVENTS));
    }

    private static Amount smallOrOver(Limit limit, Dice dice) {
        return dice.oneIn(2) ? Amount.of(1 + dice.below(7)) : Amount.of(limit).plus(1);
    }
}
