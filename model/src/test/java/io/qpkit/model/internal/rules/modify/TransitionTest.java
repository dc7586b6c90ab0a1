package io.qpkit.model.internal.rules.modify;

import static io.qpkit.verbs.Errno.EBUSY;
import static io.qpkit.verbs.Errno.EINVAL;
import static io.qpkit.verbs.Errno.EOPNOTSUPP;
import static io.qpkit.verbs.QpField.PORT_NUM;
import static io.qpkit.verbs.QpField.QKEY;
import static io.qpkit.verbs.QpField.RATE_LIMIT;
import static io.qpkit.verbs.QpField.TIMEOUT;
import static io.qpkit.verbs.QpState.ERR;
import static io.qpkit.verbs.QpState.INIT;
import static io.qpkit.verbs.QpState.RESET;
import static io.qpkit.verbs.QpState.RTR;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpState.SQD;
import static io.qpkit.verbs.QpType.RC;
import static io.qpkit.verbs.QpType.UC;
import static io.qpkit.verbs.QpType.UD;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.QpAttr;

/** Which modifies are legal. */
class TransitionTest extends RuleExamples {
    @Proves("transition.accepted")
    void aLegalModifyIsAccepted() {
        pair(RC);
        accepts(() -> modify(a, step(a, INIT)));
        rejects(() -> modify(a, step(a, INIT), EINVAL));
    }

    @Proves("transition.invalid")
    void aModifyBetweenStatesThatTheTableDoesNotJoinIsRefused() {
        pair(RC);
        bring(a, INIT);
        accepts(() -> modify(a, to(RTS), EINVAL));
        rejects(() -> modify(a, to(RTS)));
    }

    @Proves("transition.required")
    void aMaskThatLacksARequiredAttributeIsRefused() {
        pair(RC);
        QpAttr noPort = step(a, INIT).without(PORT_NUM);
        accepts(() -> modify(a, noPort, EINVAL));
        rejects(() -> modify(a, noPort));
    }

    @Proves("transition.forbidden")
    void aMaskWithAnAttributeThatIsNotAllowedIsRefused() {
        pair(RC);
        QpAttr withQkey = step(a, INIT).with(QKEY, Q_KEY);
        accepts(() -> modify(a, withQkey, EINVAL));
        rejects(() -> modify(a, withQkey));
    }

    @Proves("transition.rate-limit.errno")
    void aForbiddenRateLimitGetsEinvalOrEopnotsupp() {
        connect(RC);
        records("einval", () -> modify(a, with(RATE_LIMIT, 1000), EINVAL));
        records("eopnotsupp", () -> modify(a, with(RATE_LIMIT, 1000), EOPNOTSUPP));
        rejectsUnder("transition.forbidden", () -> modify(a, with(RATE_LIMIT, 1000)));
    }

    @Proves("transition.cur-state")
    void curStateIsRefusedBeforeRtr() {
        pair(RC);
        bring(a, INIT);
        accepts(() -> modify(a, to(INIT).withCurState(INIT), EINVAL));
        rejects(() -> modify(a, to(INIT).withCurState(INIT)));
    }

    @Proves("transition.cur-state.untrue")
    void anUntrueCurStateIsBelievedOrRefused() {
        connect(RC);
        modify(a, SQD);
        query(a, SQD);
        records("refused", () -> modify(a, to(RTS).withCurState(RTS), EINVAL));
        records("accepted", () -> modify(a, to(RTS).withCurState(RTS)));
        modify(a, DEFAULTS.withCurState(RTS));
        records("ignored", () -> query(a, SQD));
        rejectsUnder("transition.new-state", () -> query(a, ERR));
    }

    @Proves("transition.reset-to-err")
    void resetToErrIsRefusedEntersErrOrDoesNothing() {
        pair(RC);
        records("refused", () -> modify(a, to(ERR), EINVAL));
        modify(a, ERR);
        records("accepted", () -> query(a, ERR));
        records("ignored", () -> query(a, RESET));
        rejects(() -> query(a, INIT));
    }

    @Proves("transition.av-adds-port")
    void aNewPathForAUcQpInSqdIsAcceptedOrRefused() {
        connect(UC);
        modify(a, SQD);
        query(a, SQD);
        records("accepted", () -> modify(a, to(SQD).withAhAttr(PATH)));
        records("refused", () -> modify(a, to(SQD).withAhAttr(PATH), EINVAL));
        rejectsUnder(
                "transition.forbidden", () -> modify(a, to(SQD).withAhAttr(PATH).with(PORT_NUM, 1)));
    }

    @Proves("transition.privileged-qkey")
    void aQkeyWithTheHighBitIsAcceptedOrRefused() {
        connect(UD);
        Errno eperm = new Errno(1);
        records("accepted", () -> modify(a, with(QKEY, 0x80000000L)));
        records("refused", () -> modify(a, with(QKEY, 0x80000000L), eperm));
        rejectsUnder("transition.accepted", () -> modify(a, with(QKEY, 0x7fffffff), eperm));
    }

    @Proves("transition.new-state")
    void aQpIsInTheStateThatTheLastModifyNamed() {
        pair(RC);
        bring(a, RTR);
        accepts(() -> query(a, RTR));
        rejects(() -> query(a, INIT));
    }

    @Proves("modify.refused.unchanged")
    void aRefusedModifyChangesNothing() {
        connect(RC);
        modify(a, to(RTR).with(TIMEOUT, 20), EINVAL);
        accepts(() -> query(a, in(RTS).with(TIMEOUT, 14)));
        rejects(() -> query(a, in(RTS).with(TIMEOUT, 20)));
        rejects(() -> query(a, RTR));
    }

    @Proves("refusal.errno")
    void aRefusalCarriesTheErrnoOfItsRule() {
        pair(RC);
        accepts(() -> modify(a, to(RTS), EINVAL));
        accepts(() -> destroy(cq(a), EBUSY));
        warns("other", () -> modify(a, to(RTS), EBUSY));
    }
}
