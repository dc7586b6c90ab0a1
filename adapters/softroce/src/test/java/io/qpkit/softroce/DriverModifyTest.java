package io.qpkit.softroce;

import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import org.junit.jupiter.api.Test;

/** How drivers create, modify and report a QP, each beside the plain engine. */
class DriverModifyTest {
    @Test
    void aMissingTypeIsEinval() throws Exception {
        DriverProbe.of(t -> {
                    return t.answer(() -> t.end(QpType.RAW_PACKET));
                })
                .gives("EOPNOTSUPP")
                .butOn("rdmavt mlx4", "EINVAL");
    }

    @Test
    void aProgramGetsNoGsiQp() throws Exception {
        DriverProbe.of(t -> {
                    return t.answer(() -> t.end(QpType.GSI));
                })
                .gives("ok")
                .butOn("rxe-6.12 mlx5", "EOPNOTSUPP");
    }

    @Test
    void qpNumbersStartAtTwo() throws Exception {
        DriverProbe.of(t -> {
                    return t.end(QpType.RC).qp.qpNum();
                })
                .gives("17")
                .butOn("rdmavt", "2");
    }

    @Test
    void qpNumbersStartAtSixteen() throws Exception {
        DriverProbe.of(t -> {
                    return t.end(QpType.RC).qp.qpNum();
                })
                .gives("17")
                .butOn("rxe-6.12", "16");
    }

    @Test
    void anUntrueCurStateIsTrusted() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.INIT);
                    return t.modify(
                                    a,
                                    QpAttr.EMPTY.withState(QpState.RTS).withCurState(QpState.SQD),
                                    Attr.STATE,
                                    Attr.CUR_STATE)
                            + " " + a.state();
                })
                .gives("EINVAL INIT")
                .butOn("rxe rxe-6.12 rdmavt", "ok RTS");
    }

    @Test
    void aBareCurStateIsEntered() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.INIT);
                    t.modify(a, QpAttr.EMPTY.withCurState(QpState.RTS), Attr.CUR_STATE);
                    return a.state();
                })
                .gives("INIT")
                .butOn("rdmavt", "RTS");
    }

    @Test
    void resetLeadsToErr() throws Exception {
        DriverProbe.of(t -> {
                    return t.move(t.end(QpType.RC), QpState.ERR);
                })
                .gives("EINVAL")
                .butOn("mlx4", "ok");
    }

    @Test
    void withoutStateTheTableIsSkipped() throws Exception {
        DriverProbe.of(t -> {
                    return t.modify(t.in(QpType.RC, QpState.RTS), TestDevice.USUAL, Attr.RQ_PSN);
                })
                .gives("EINVAL")
                .butOn("rxe-6.12", "ok");
    }

    @Test
    void aRateLimitIsUnsupported() throws Exception {
        DriverProbe.of(t -> {
                    return t.modify(t.in(QpType.RC, QpState.RTS), TestDevice.USUAL, Attr.RATE_LIMIT);
                })
                .gives("EINVAL")
                .butOn("rxe-6.12", "EOPNOTSUPP");
    }

    @Test
    void aNewAddressCountsAsANewPort() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.UC, QpState.RTS);
                    a.moveTo(QpState.SQD);
                    return t.modify(a, t.paths().withState(QpState.SQD), Attr.STATE, Attr.AV);
                })
                .gives("ok")
                .butOn("rxe-6.12", "EINVAL");
    }

    @Test
    void aControlledQkeyNeedsPrivilege() throws Exception {
        DriverProbe.of(t -> {
                    return t.modify(
                            t.in(QpType.UD, QpState.RTS), QpAttr.EMPTY.with(QpField.QKEY, 0x8000_0001L), Attr.QKEY);
                })
                .gives("ok")
                .butOn("rxe-6.12 mlx5", "EPERM");
    }

    @Test
    void anAlternatePathIsRefused() throws Exception {
        DriverProbe.of(t -> {
                    return t.modify(t.in(QpType.RC, QpState.RTS), t.paths(), Attr.ALT_PATH);
                })
                .gives("ok")
                .butOn("rxe-6.12 mlx5", "EINVAL");
    }

    @Test
    void thereIsNoSqd() throws Exception {
        DriverProbe.of(t -> {
                    return t.move(t.in(QpType.RC, QpState.RTS), QpState.SQD);
                })
                .gives("ok")
                .butOn("mlx5", "EINVAL");
    }

    @Test
    void anMtuOfZeroIsTaken() throws Exception {
        DriverProbe.of(t -> {
                    return t.valueAfter(QpField.PATH_MTU, 0);
                })
                .gives("EINVAL")
                .butOn("rxe rxe-6.12", "0");
    }

    @Test
    void aRetryCountOfNineIsKept() throws Exception {
        DriverProbe.of(t -> {
                    return t.valueAfter(QpField.RETRY_CNT, 9);
                })
                .gives("EINVAL")
                .butOn("rxe rxe-6.12", "9");
    }

    @Test
    void aPkeyIndexPastTheTableIsKept() throws Exception {
        DriverProbe.of(t -> {
                    return t.valueAfter(QpField.PKEY_INDEX, 99);
                })
                .gives("EINVAL")
                .butOn("rxe rxe-6.12", "99");
    }

    @Test
    void aTimeoutOf33IsKept() throws Exception {
        DriverProbe.of(t -> {
                    return t.valueAfter(QpField.TIMEOUT, 33);
                })
                .gives("EINVAL")
                .butOn("rdmavt", "33");
    }

    @Test
    void aTimeoutOf33IsCut() throws Exception {
        DriverProbe.of(t -> {
                    return t.valueAfter(QpField.TIMEOUT, 33);
                })
                .gives("EINVAL")
                .butOn("mlx4 mlx5", "1");
    }

    @Test
    void aReadDepthIsRounded() throws Exception {
        DriverProbe.of(t -> {
                    return t.valueAfter(QpField.MAX_RD_ATOMIC, 5);
                })
                .gives("5")
                .butOn("rxe rxe-6.12 mlx4 mlx5", "8");
    }

    @Test
    void aReadDepthOfZeroIsOne() throws Exception {
        DriverProbe.of(t -> {
                    return t.valueAfter(QpField.MAX_RD_ATOMIC, 0);
                })
                .gives("0")
                .butOn("mlx4 mlx5", "1");
    }

    @Test
    void withoutResponderDepthOnlyWriteAccessIsLeft() throws Exception {
        DriverProbe.of(t -> {
                    return t.in(QpType.RC, QpState.INIT).query().get(QpField.QP_ACCESS_FLAGS);
                })
                .gives("15")
                .butOn("mlx4 mlx5", "2");
    }

    @Test
    void theAlternateTimeoutIsDropped() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    t.modify(a, t.paths().with(QpField.ALT_TIMEOUT, 9), Attr.ALT_PATH);
                    return a.query().get(QpField.ALT_TIMEOUT);
                })
                .gives("9")
                .butOn("rdmavt", "0");
    }

    @Test
    void armedIsStoredAsGiven() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    return t.modify(
                                    a,
                                    QpAttr.EMPTY.with(QpField.PATH_MIG_STATE, MigState.ARMED.code()),
                                    Attr.PATH_MIG_STATE)
                            + " " + a.query().get(QpField.PATH_MIG_STATE);
                })
                .gives("EINVAL 0")
                .butOn("rxe rxe-6.12", "ok 2");
    }

    @Test
    void sqdCannotRearm() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    a.moveTo(QpState.SQD);
                    return t.modify(
                            a, QpAttr.EMPTY.with(QpField.PATH_MIG_STATE, MigState.REARM.code()), Attr.PATH_MIG_STATE);
                })
                .gives("ok")
                .butOn("rdmavt", "EINVAL");
    }

    @Test
    void leavingSqdStartsNoSendUntilTheNextPost() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.UC, QpState.RTS);
                    a.moveTo(QpState.SQD);
                    a.post(a.send(1, 8));
                    a.moveTo(QpState.RTS);
                    String first = t.polled(a);
                    a.post(a.send(2, 8));
                    return first + " " + t.polled(a);
                })
                .gives("[1 SUCCESS] [2 SUCCESS]")
                .butOn("rxe rxe-6.12", "[] [1 SUCCESS, 2 SUCCESS]");
    }

    @Test
    void aDrainingQpCannotBeReset() throws Exception {
        DriverProbe.of(t -> {
                    return t.move(t.draining(), QpState.RESET);
                })
                .gives("ok")
                .butOn("rxe rxe-6.12", "EINVAL");
    }

    @Test
    void aDrainingQpCanResume() throws Exception {
        DriverProbe.of(t -> {
                    return t.move(t.draining(), QpState.RTS);
                })
                .gives("EINVAL")
                .butOn("rdmavt", "ok");
    }

    @Test
    void theDrainedEventComesUnasked() throws Exception {
        DriverProbe.of(t -> {
                    t.in(QpType.RC, QpState.RTS).moveTo(QpState.SQD);
                    return t.events();
                })
                .gives("[]")
                .butOn("rxe-6.12", "[SQ_DRAINED]");
    }

    @Test
    void theDrainedEventNeverComes() throws Exception {
        DriverProbe.of(t -> {
                    t.modify(
                            t.in(QpType.RC, QpState.RTS),
                            QpAttr.EMPTY.withState(QpState.SQD).with(QpField.EN_SQD_ASYNC_NOTIFY, 1),
                            Attr.STATE,
                            Attr.EN_SQD_ASYNC_NOTIFY);
                    return t.events();
                })
                .gives("[SQ_DRAINED]")
                .butOn("rdmavt", "[]");
    }

    @Test
    void aDrainEndsAtTheFirstRetry() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.draining();
                    t.fixture.settle();
                    return a.query().sqDraining();
                })
                .gives("true")
                .butOn("rxe-6.12", "false");
    }

    @Test
    void theQueriedCurStateIsStale() throws Exception {
        DriverProbe.of(t -> {
                    return t.in(QpType.RC, QpState.RTS).query().curState().orElseThrow();
                })
                .gives("RTS")
                .butOn("rxe", "RESET");
    }

    @Test
    void anUnsetMtuIs256() throws Exception {
        DriverProbe.of(t -> {
                    return t.end(QpType.RC).query().get(QpField.PATH_MTU);
                })
                .gives("0")
                .butOn("rxe rxe-6.12", "1");
    }

    @Test
    void aDatagramMtuIs4096() throws Exception {
        DriverProbe.of(t -> {
                    return t.in(QpType.UD, QpState.RTS).query().get(QpField.PATH_MTU);
                })
                .gives("0")
                .butOn("mlx4 mlx5", "5");
    }

    @Test
    void theServiceLevelIsDropped() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    a.moveTo(QpState.SQD);
                    t.modify(
                            a,
                            QpAttr.EMPTY.withAhAttr(new AhAttr(
                                    1,
                                    0,
                                    3,
                                    TestDevice.addressOf(t.fixture.gid()).grh())),
                            Attr.AV);
                    return a.query().ahAttr().orElseThrow().sl();
                })
                .gives("3")
                .butOn("rxe-6.12", "0");
    }

    @Test
    void theSendPsnMovesAtThePost() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    a.moveTo(QpState.SQD);
                    a.post(a.send(1, 600));
                    return a.query().get(QpField.SQ_PSN);
                })
                .gives("16777214")
                .butOn("rdmavt", "1");
    }

    @Test
    void resetKeepsEveryAttribute() throws Exception {
        DriverProbe.of(t -> {
                    return t.afterReset();
                })
                .gives("0 0")
                .butOn("rxe rxe-6.12", "14 15");
    }

    @Test
    void resetKeepsTheTimeoutButNotTheAccess() throws Exception {
        DriverProbe.of(t -> {
                    return t.afterReset();
                })
                .gives("0 0")
                .butOn("rdmavt", "14 0");
    }
}
