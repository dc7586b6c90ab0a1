package io.qpkit.softroce;

import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** How drivers send, receive, flush and complete, each beside the plain engine. */
class DriverTrafficTest {
    @Test
    void receivesAreFlushedBeforeSends() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    a.moveTo(QpState.SQD);
                    a.post(a.send(1, 8));
                    a.receive(2);
                    a.moveTo(QpState.ERR);
                    return t.polled(a);
                })
                .gives("[1 WR_FLUSH_ERR, 2 WR_FLUSH_ERR]")
                .butOn("rdmavt ipath hfi1", "[2 WR_FLUSH_ERR, 1 WR_FLUSH_ERR]");
    }

    @Test
    void aReceivePostedInErrWaitsForAModify() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    a.moveTo(QpState.ERR);
                    a.receive(1);
                    String first = t.polled(a);
                    a.moveTo(QpState.ERR);
                    return first + " " + t.polled(a);
                })
                .gives("[1 WR_FLUSH_ERR] []")
                .butOn("rxe-6.12", "[] [1 WR_FLUSH_ERR]");
    }

    @Test
    void noEventMarksTheLastReceive() throws Exception {
        DriverProbe.of(t -> {
                    t.on(t.srq(), QpType.RC).moveTo(QpState.ERR);
                    return t.events();
                })
                .gives("[QP_LAST_WQE_REACHED]")
                .butOn("rxe", "[]");
    }

    @Test
    void resetRemovesOnlyThatQpsCompletions() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    Endpoint b = new Endpoint(t.fixture, QpType.RC, 64, a.cq, null);
                    t.bring(b, QpState.INIT);
                    a.receive(1);
                    b.receive(2);
                    a.moveTo(QpState.ERR);
                    b.moveTo(QpState.ERR);
                    a.moveTo(QpState.RESET);
                    return t.polled(a);
                })
                .gives("[1 WR_FLUSH_ERR, 2 WR_FLUSH_ERR]")
                .butOn("mlx4 mlx5", "[2 WR_FLUSH_ERR]");
    }

    @Test
    void destroyRemovesCompletions() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    a.receive(1);
                    a.moveTo(QpState.ERR);
                    a.device.destroy(a.qp);
                    return t.polled(a);
                })
                .gives("[1 WR_FLUSH_ERR]")
                .butOn("mlx4 mlx5", "[]");
    }

    @Test
    void aLocalErrorLooksFlushedAndLeadsToErr() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.UC, QpState.RTS);
                    return t.run(a, a.send(1, 8).withSgList(DriverProbe.BAD_KEY)) + " " + a.state();
                })
                .gives("ok [1 LOC_PROT_ERR] SQE")
                .butOn("rxe-6.12", "ok [1 WR_FLUSH_ERR] ERR");
    }

    @Test
    void anUnusedScatterEntryMayBeBad() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.UC, QpState.RTS);
                    a.receive(2, a.sge(0, 8), DriverProbe.BAD_KEY.get(0));
                    return t.run(a, a.send(1, 8));
                })
                .gives("ok [1 SUCCESS, 2 LOC_PROT_ERR]")
                .butOn("rxe-6.12", "ok [1 SUCCESS, 2 SUCCESS]");
    }

    @Test
    void aLongDatagramSucceeds() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.UD, QpState.RTS);
                    return t.run(
                            a,
                            a.send(1, 8)
                                    .withUd(t.fixture.to(t.fixture.gid(), a.qp.qpNum(), TestDevice.QKEY))
                                    .withSgList(List.of(a.sge(0, 4096), a.sge(0, 1))));
                })
                .gives("ok [1 LOC_LEN_ERR]")
                .butOn("rxe-6.12", "ok [1 SUCCESS]");
    }

    @Test
    void theQkeysHighBitIsSent() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.UD, QpState.RTS);
                    a.receive(2, a.sge(0, 64));
                    return t.run(a, a.send(1, 8).withUd(t.fixture.to(t.fixture.gid(), a.qp.qpNum(), 0x8000_0000)));
                })
                .gives("ok [1 SUCCESS, 2 SUCCESS]")
                .butOn("rxe-6.12", "ok [1 SUCCESS]");
    }

    @Test
    void sevenRetriesNeverEnd() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.end(QpType.RC);
                    a.bringUp(t.fixture.gid(), 0x1234, TestDevice.USUAL.with(QpField.TIMEOUT, 1));
                    return t.run(a, a.send(1, 8));
                })
                .gives("ok [1 RETRY_EXC_ERR]")
                .butOn("rxe-6.12", "ok []");
    }

    @Test
    void invalidatingNoRegionIsABindError() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    return t.run(a, SendWr.of(1, WrOpcode.LOCAL_INV, List.of()));
                })
                .gives("ok [1 LOC_QP_OP_ERR]")
                .butOn("rxe", "ok [1 MW_BIND_ERR]");
    }

    @Test
    void aResponderRaisesNoEvent() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.end(QpType.RC);
                    Endpoint b = t.end(QpType.RC);
                    t.fixture.connect(a, b);
                    a.post(a.wr(1, WrOpcode.RDMA_WRITE, 0, 8).withRemote(b.at(4096)));
                    return t.events();
                })
                .gives("[QP_ACCESS_ERR]")
                .butOn("rxe-6.12", "[]");
    }

    @Test
    void aShortReceiveIsAnOperationError() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.end(QpType.RC);
                    Endpoint b = t.end(QpType.RC);
                    t.fixture.connect(a, b);
                    b.receive(2, b.sge(0, 4));
                    return t.run(a, a.send(1, 8)) + " " + t.polled(b);
                })
                .gives("ok [1 REM_INV_REQ_ERR] [2 LOC_LEN_ERR]")
                .butOn("rxe-6.12", "ok [1 REM_OP_ERR] [2 LOC_QP_OP_ERR]");
    }

    @Test
    void aRefusedWriteEndsItsReceive() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.end(QpType.RC);
                    Endpoint b = t.end(QpType.RC);
                    t.fixture.connect(a, b);
                    b.receive(2);
                    a.post(a.wr(1, WrOpcode.RDMA_WRITE_WITH_IMM, 0, 8).withRemote(b.at(4096)));
                    return t.polled(b);
                })
                .gives("[2 WR_FLUSH_ERR]")
                .butOn("rxe-6.12", "[2 REM_ACCESS_ERR]");
    }

    @Test
    void aLongDatagramEndsASharedReceive() throws Exception {
        DriverProbe.of(t -> {
                    Srq srq = t.srq();
                    Endpoint a = t.on(srq, QpType.UD);
                    t.receive(srq, 2, List.of(a.sge(0, 44)));
                    return t.run(a, a.send(1, 8).withUd(t.fixture.to(t.fixture.gid(), a.qp.qpNum(), TestDevice.QKEY)));
                })
                .gives("ok [1 SUCCESS]")
                .butOn("rxe-6.12", "ok [1 SUCCESS, 2 REM_INV_REQ_ERR]");
    }

    @Test
    void aBadReceiveIsSkipped() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.UC, QpState.RTS);
                    a.receive(2, DriverProbe.BAD_KEY.get(0));
                    a.receive(3, a.sge(0, 8));
                    return t.run(a, a.send(1, 8));
                })
                .gives("ok [1 SUCCESS, 2 LOC_PROT_ERR, 3 WR_FLUSH_ERR]")
                .butOn("ipath", "ok [1 SUCCESS, 2 LOC_PROT_ERR, 3 SUCCESS]");
    }

    @Test
    void aBadReceiveMissesTheSrqLimit() throws Exception {
        DriverProbe.of(t -> {
                    Srq srq = t.srq();
                    Endpoint a = t.on(srq, QpType.UC);
                    t.receive(srq, 2, DriverProbe.BAD_KEY);
                    a.device.modifySrq(srq, OptionalInt.empty(), OptionalInt.of(1));
                    a.post(a.send(1, 8));
                    return t.events();
                })
                .gives("[SRQ_LIMIT_REACHED, QP_LAST_WQE_REACHED]")
                .butOn("qib", "[QP_LAST_WQE_REACHED]");
    }

    @Test
    void completionsCarryLooseFlags() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.UC, QpState.RTS);
                    a.receive(2, a.sge(0, 8));
                    a.post(a.wr(1, WrOpcode.SEND_WITH_IMM, 0, 8));
                    return a.next().flags() + " " + a.next().flags().contains(WcFlag.GRH);
                })
                .gives("[] false")
                .butOn("rxe-6.12", "[WITH_IMM] true");
    }

    @Test
    void aFlushDoesNotCountAsSolicited() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = t.in(QpType.RC, QpState.RTS);
                    a.receive(1);
                    a.device.reqNotifyCq(a.cq, true);
                    a.moveTo(QpState.ERR);
                    return a.device.pollCqEvent().isPresent();
                })
                .gives("true")
                .butOn("rxe-6.12", "false");
    }

    @Test
    void aCqWorksAgainAfterAnOverrun() throws Exception {
        DriverProbe.of(t -> {
                    Endpoint a = new Endpoint(t.fixture, QpType.UC, 64, t.fixture.device.createCq(1), null);
                    t.bring(a, QpState.RTS);
                    a.post(a.send(1, 8), a.send(2, 8));
                    return t.polled(a) + " " + t.run(a, a.send(3, 8)) + " " + t.events();
                })
                .gives("[1 SUCCESS] ok [] [CQ_ERR, QP_FATAL]")
                .butOn("rxe-6.12", "[1 SUCCESS] ok [3 SUCCESS] [CQ_ERR]");
    }
}
