package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Naming;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.rules.Amount;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.WrOpcode;
import java.util.List;

/** The actions that modify a QP. */
record Transitions(DeviceInfo device, Cast cast, Traffic traffic) {
    /** Moves a QP on with whatever it has outstanding. */
    void go(Role role, Dice dice) {
        switch (dice.below(7)) {
            case 0, 1 -> cast.add(role.to(Verb.MODIFY, QpState.ERR));
            case 2, 3 -> {
                if (!device.has(Feature.SQD)) {
                    return;
                }
                cast.add(
                        dice.maybe(
                                2,
                                role.to(Verb.MODIFY, QpState.SQD),
                                Keys.of(QpField.EN_SQD_ASYNC_NOTIFY),
                                Amount.of(1)),
                        role.step(Verb.QUERY));
                if (role.health != Role.Health.OUT_OF_STEP && dice.oneIn(2)) {
                    held(role, dice);
                }
            }
            case 4, 5 -> {
                cast.add(
                        role.step(Verb.QUERY),
                        dice.maybe(8, role.to(Verb.MODIFY, QpState.RTS), Keys.CUR_STATE, QpState.RTS));
                return;
            }
            default -> {
                cast.add(role.to(Verb.MODIFY, QpState.RESET));
                if (dice.oneIn(2)) {
                    cast.add(dice.of(role.step(Verb.POST_SEND), role.receive()));
                }
                role.decline(Role.Health.OUT_OF_STEP);
            }
        }
        role.decline(Role.Health.IMPAIRED);
    }

    /** Changes an attribute of a live QP, rightly or not. */
    void adjust(Role role, Dice dice) {
        traffic.ready(role, dice, 2);
        QpField field = role.type().isDatagram() && !dice.oneIn(3)
                ? QpField.QKEY
                : dice.of(
                        QpField.MIN_RNR_TIMER,
                        QpField.QKEY,
                        QpField.QP_ACCESS_FLAGS,
                        QpField.RNR_RETRY,
                        QpField.TIMEOUT);
        cast.add(
                dice.maybe(2, role.step(Verb.MODIFY), Keys.TO, QpState.RTS).with(field, role.unusual(field)),
                role.step(Verb.QUERY));
        traffic.transfer(role.peer, dice);
        role.decline(Role.Health.IMPAIRED);
    }

    /** Arms both ends, and perhaps migrates. */
    void migrate(Role role, Dice dice) {
        if (role.type().isDatagram() || !device.has(Feature.PATH_MIGRATION)) {
            return;
        }
        cast.connect(role, dice);
        cast.add(role.peer.to(Verb.BRING, QpState.RTS));
        for (Role end : List.of(role, role.peer)) {
            cast.add(end.to(Verb.MODIFY, QpState.RTS)
                    .with(QpField.PATH_MIG_STATE, MigState.REARM.code())
                    .with(Keys.MASK, AttrMask.of(Attr.STATE, Attr.ALT_PATH, Attr.PATH_MIG_STATE)));
        }
        for (Role end : List.of(role, role.peer)) {
            cast.add(end.peer.receive(), end.step(Verb.POST_SEND), end.peer.pollReceives(), end.peer.step(Verb.QUERY));
        }
        cast.add(
                role.to(Verb.MODIFY, QpState.RTS)
                        .with(
                                QpField.PATH_MIG_STATE,
                                dice.of(MigState.MIGRATED, MigState.MIGRATED, MigState.REARM)
                                        .code()),
                role.step(Verb.POST_SEND).with(Keys.OPCODE, WrOpcode.RDMA_WRITE));
    }

    private void held(Role role, Dice dice) {
        Step send = dice.maybe(3, role.step(Verb.POST_SEND), Keys.SIGNALED, false);
        cast.add(role.peer.receive());
        if (role.creation.has(Keys.MAX_INLINE_DATA) && dice.oneIn(2)) {
            String region = cast.newName("r");
            cast.add(
                    Step.of(Verb.REG_MR, region).with(Keys.PD, Naming.pd(role.creation)),
                    send.with(Keys.MR, region).with(Keys.INLINE, true),
                    Step.of(Verb.STORE, region));
        } else {
            cast.add(dice.maybe(2, send, Keys.COUNT, Size.of(2)));
        }
        if (dice.oneIn(2)) {
            cast.add(role.pollSends(), role.to(Verb.MODIFY, QpState.RTS));
        }
    }
}
