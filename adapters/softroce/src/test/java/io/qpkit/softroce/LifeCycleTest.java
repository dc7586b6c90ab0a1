package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.AsyncEvent;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.SrqAttr;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LifeCycleTest extends BothWiresFixture {
    @Test
    void aRefusedModifyChangesNothing() throws Exception {
        a = fixture.end(QpType.RC);
        a.bringTo(QpState.INIT, fixture.gid(), 0, TestDevice.USUAL);
        QpAttr good = TestDevice.USUAL.withState(QpState.RTR).withAhAttr(TestDevice.addressOf(fixture.gid()));
        AttrMask mask = a.required(QpState.RTR).with(Attr.STATE);
        QpAttr before = a.query();

        for (QpAttr bad : List.of(
                good.with(QpField.PATH_MTU, 6),
                good.with(QpField.MIN_RNR_TIMER, 32),
                good.with(QpField.MAX_DEST_RD_ATOMIC, 17),
                good.with(QpField.DEST_QP_NUM, 1 << 24),
                good.withState(QpState.RTS),
                good.withAhAttr(new AhAttr(1, 1, 0, null)),
                good.withAhAttr(new AhAttr(1, 0, 0, new AhAttr.Grh(fixture.gid(), 1, 1, 0, 0))))) {
            assertRefused(Errno.EINVAL, () -> device.modifyQp(a.qp, bad, mask));
        }
        assertThat(assertRefused(Errno.EINVAL, () -> device.modifyQp(a.qp, good, mask.without(Attr.AV))))
                .hasMessageContaining("needs IBV_QP_AV");
        assertThat(assertRefused(Errno.EINVAL, () -> device.modifyQp(a.qp, good, mask.with(Attr.QKEY))))
                .hasMessageContaining("does not take IBV_QP_QKEY");
        assertThat(a.query()).isEqualTo(before);

        device.modifyQp(a.qp, good.with(QpField.RQ_PSN, 0x0100_0005), mask);
        assertThat(a.query().get(QpField.RQ_PSN)).isEqualTo(5);
    }

    @Test
    void postsAreRefusedUntilTheStateTakesThem() throws Exception {
        a = fixture.end(QpType.RC);
        assertRefused(Errno.EINVAL, () -> a.receive(1));
        a.bringTo(QpState.RTR, fixture.gid(), 0, TestDevice.USUAL);
        a.receive(2);
        assertRefused(Errno.EINVAL, () -> a.post(a.send(3, 8)));
        a.moveTo(QpState.ERR);
        a.post(a.send(4, 8).withFlags(Set.of()));
        a.receive(5);
        a.expect("2 WR_FLUSH_ERR", "4 WR_FLUSH_ERR", "5 WR_FLUSH_ERR");
    }

    @Test
    void aChainIsPostedUpToItsBadRequest() throws Exception {
        pair(QpType.UC);
        SendWr read = a.wr(2, WrOpcode.RDMA_READ, 0, 8).withRemote(b.at(0));
        assertThat(assertRefused(Errno.EINVAL, () -> a.post(send(1, 8), read, send(3, 8)))
                        .badWr())
                .isOne();
        a.expect("1 SUCCESS");

        List<SendWr> sends = Collections.nCopies(65, send(4, 8));
        List<RecvWr> receives = Collections.nCopies(65, new RecvWr(5, List.of()));
        assertThat(assertRefused(Errno.ENOMEM, () -> device.postSend(a.qp, sends))
                        .badWr())
                .isEqualTo(64);
        assertThat(assertRefused(Errno.ENOMEM, () -> device.postRecv(a.qp, receives))
                        .badWr())
                .isEqualTo(64);
    }

    @Test
    void resetDiscardsWorkInFlightAndLeavesNoGhostOfIt() throws Exception {
        pair(QpType.RC);
        a.receive(1, a.sge(0, 8));
        a.post(send(2, 600));
        a.moveTo(QpState.RESET);
        b.moveTo(QpState.RESET);
        fixture.connect(a, b);
        b.receive(3, b.sge(0, 600));
        a.post(send(4, 8));

        assertThat(b.next().byteLen()).isEqualTo(8);
        a.expect("4 SUCCESS");
    }

    @Test
    void sqdFinishesWhatHasStartedAndHoldsTheRest() throws Exception {
        pair(QpType.RC);
        a.post(send(1, 8));
        device.modifyQp(
                a.qp,
                QpAttr.EMPTY.withState(QpState.SQD).with(QpField.EN_SQD_ASYNC_NOTIFY, 1),
                AttrMask.of(Attr.STATE, Attr.EN_SQD_ASYNC_NOTIFY));
        a.post(send(2, 8));
        assertThat(fixture.events()).isEmpty();
        assertThat(a.query().sqDraining()).isTrue();
        assertRefused(Errno.EINVAL, () -> a.moveTo(QpState.RTS));

        b.receive(3, b.sge(0, 8));
        b.receive(4, b.sge(0, 8));
        a.expect("1 SUCCESS");
        assertThat(fixture.events()).containsExactly(new AsyncEvent(EventType.SQ_DRAINED, a.qp));
        device.modifyQp(a.qp, QpAttr.EMPTY.with(QpField.TIMEOUT, 16), AttrMask.of(Attr.TIMEOUT));
        a.moveTo(QpState.RTS);
        a.expect("2 SUCCESS");
        assertThat(a.query().get(QpField.TIMEOUT)).isEqualTo(16);
    }

    @Test
    void theFirstPacketInRtrEstablishesCommunication() throws Exception {
        a = fixture.end(QpType.RC);
        b = fixture.end(QpType.RC);
        a.bringUp(fixture.gid(), b.qp.qpNum(), TestDevice.USUAL);
        b.bringTo(QpState.RTR, fixture.gid(), a.qp.qpNum(), TestDevice.USUAL);
        a.post(a.wr(1, WrOpcode.RDMA_WRITE, 0, 600).withRemote(b.at(0)));
        a.expect("1 SUCCESS");
        assertThat(fixture.events()).containsExactly(new AsyncEvent(EventType.COMM_EST, b.qp));
    }

    private void armBoth() throws VerbsException {
        QpAttr alternate = QpAttr.EMPTY
                .withAltAhAttr(TestDevice.addressOf(fixture.gid()))
                .with(QpField.ALT_PORT_NUM, 1)
                .with(QpField.ALT_TIMEOUT, 9)
                .with(QpField.PATH_MIG_STATE, MigState.REARM.code());
        for (Endpoint end : List.of(a, b)) {
            device.modifyQp(end.qp, alternate, AttrMask.of(Attr.ALT_PATH, Attr.PATH_MIG_STATE));
        }
        a.post(a.wr(1, WrOpcode.RDMA_WRITE, 0, 8).withRemote(b.at(0)));
        a.expect("1 SUCCESS");
        assertThat(List.of(a.query(), b.query()))
                .allMatch(attr -> attr.get(QpField.PATH_MIG_STATE) == MigState.ARMED.code());
    }

    @Test
    void thePeerFollowsAMigration() throws Exception {
        pair(QpType.RC);
        armBoth();
        device.modifyQp(
                a.qp,
                QpAttr.EMPTY.with(QpField.PATH_MIG_STATE, MigState.MIGRATED.code()),
                AttrMask.of(Attr.PATH_MIG_STATE));
        a.post(a.wr(2, WrOpcode.RDMA_WRITE, 0, 8).withRemote(b.at(0)));

        a.expect("2 SUCCESS");
        assertThat(fixture.events())
                .containsExactly(new AsyncEvent(EventType.PATH_MIG, a.qp), new AsyncEvent(EventType.PATH_MIG, b.qp));
        assertThat(b.query().get(QpField.TIMEOUT)).isEqualTo(9);
    }

    @Test
    void anArmedQpTriesTheOtherPathBeforeItGivesUp() throws Exception {
        pair(QpType.RC, TestDevice.USUAL.with(QpField.TIMEOUT, 8).with(QpField.RETRY_CNT, 1));
        armBoth();
        b.moveTo(QpState.ERR);
        a.post(send(2, 8));
        a.expect("2 RETRY_EXC_ERR");
        assertThat(fixture.events()).containsExactly(new AsyncEvent(EventType.PATH_MIG, a.qp));
    }

    @Test
    void anSrqOutlivesTheErrorOfOneOfItsQps() throws Exception {
        Srq srq = device.createSrq(fixture.pd, 3, 1);
        Endpoint failing = new Endpoint(fixture, QpType.RC, 8, device.createCq(8), srq);
        failing.bringUp(fixture.gid(), 0, TestDevice.USUAL);
        a = fixture.end(QpType.RC);
        b = new Endpoint(fixture, QpType.RC, 8, device.createCq(8), srq);
        fixture.connect(a, b);
        device.postSrqRecv(
                srq,
                LongStream.range(1, 4)
                        .mapToObj(id -> new RecvWr(id, List.of(b.sge(0, 8))))
                        .toList());
        assertRefused(Errno.EINVAL, () -> device.modifySrq(srq, OptionalInt.of(2), OptionalInt.empty()));
        assertRefused(Errno.EINVAL, () -> b.receive(9));
        device.modifySrq(srq, OptionalInt.of(5), OptionalInt.of(2));

        failing.moveTo(QpState.ERR);
        failing.expect();
        a.post(send(1, 8));
        assertThat(fixture.events()).containsExactly(new AsyncEvent(EventType.QP_LAST_WQE_REACHED, failing.qp));
        a.post(send(2, 8), send(3, 8));
        b.expect("1 SUCCESS", "2 SUCCESS", "3 SUCCESS");
        assertThat(fixture.events()).containsExactly(new AsyncEvent(EventType.SRQ_LIMIT_REACHED, srq));
        assertThat(device.querySrq(srq)).isEqualTo(new SrqAttr(5, 1, 0));
        assertRefused(Errno.EBUSY, () -> device.destroy(srq));
    }

    @Test
    void aCqArmedForSolicitedCompletionsNotifiesOnceAndOnlyForThose() throws Exception {
        pair(QpType.RC);
        for (int i = 1; i <= 3; i++) {
            b.receive(i, b.sge(0, 8));
        }
        device.reqNotifyCq(b.cq, true);
        a.post(send(1, 8));
        b.expect("1 SUCCESS");
        assertThat(device.pollCqEvent()).isEmpty();

        SendWr solicited = send(2, 8).withFlags(Set.of(SendFlag.SOLICITED));
        a.post(solicited, solicited);
        b.expect("2 SUCCESS", "3 SUCCESS");
        assertThat(device.pollCqEvent()).contains(b.cq);
        assertThat(device.pollCqEvent()).isEmpty();
    }

    @Test
    void whatIsInUseCannotBeDestroyedAndWhatIsDestroyedIsGone() throws Exception {
        a = fixture.end(QpType.RC);
        a.bringUp(fixture.gid(), 0, TestDevice.USUAL);
        a.post(a.send(1, 8));
        assertRefused(Errno.EBUSY, () -> device.destroy(a.cq));
        assertRefused(Errno.EBUSY, () -> device.destroy(fixture.pd));
        for (Handle handle : List.of(a.qp, a.cq, a.mr, fixture.pd)) {
            device.destroy(handle);
            assertRefused(Errno.EINVAL, () -> device.destroy(handle));
        }
    }

    @Test
    void aCallerThatOnlyPollsSeesATimeoutThrough() throws Exception {
        pair(QpType.RC, TestDevice.USUAL.with(QpField.RETRY_CNT, 0));
        b.moveTo(QpState.ERR);
        a.post(send(1, 8));
        List<Completion> polled;
        do {
            polled = device.pollCq(a.cq, 1);
        } while (polled.isEmpty());
        assertThat(polled.get(0).status()).isEqualTo(WcStatus.RETRY_EXC_ERR);
    }
}
