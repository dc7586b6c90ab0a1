package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.verbs.Access;
import io.qpkit.verbs.AsyncEvent;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorTest extends BothWiresFixture {
    private SendWr withBadLkey(SendWr wr) {
        return wr.withSgList(List.of(new Sge(a.mr.addr(), 8, a.mr.lkey() + 1)));
    }

    @Test
    void aBadLkeyFailsInItsTurnAndStopsAnRcQp() throws Exception {
        pair(QpType.RC);
        a.receive(9, a.sge(0, 8));
        b.receive(1, b.sge(0, 8));
        a.post(send(1, 8), withBadLkey(send(2, 8)), send(3, 8).withFlags(Set.of()));

        a.expect("1 SUCCESS", "2 LOC_PROT_ERR", "3 WR_FLUSH_ERR", "9 WR_FLUSH_ERR");
        assertThat(List.of(a.state(), b.state())).containsExactly(QpState.ERR, QpState.RTS);
    }

    @ParameterizedTest
    @EnumSource(names = {"UC", "UD"})
    void aSendErrorStopsOnlyTheSendQueueOfAnUnreliableQp(QpType type) throws Exception {
        pair(type);
        a.receive(9, a.sge(0, 100));
        a.post(withBadLkey(send(1, 8)), send(2, 8));
        a.post(send(3, 8));
        a.expect("1 LOC_PROT_ERR", "2 WR_FLUSH_ERR", "3 WR_FLUSH_ERR");
        assertThat(a.state()).isEqualTo(QpState.SQE);

        b.post(b.send(4, 8).withUd(fixture.to(fixture.gid(), a.qp.qpNum(), TestDevice.QKEY)));
        a.expect("9 SUCCESS");
        a.moveTo(QpState.RTS);
        b.receive(5, b.sge(0, 100));
        a.post(send(6, 8));
        b.expect("4 SUCCESS", "5 SUCCESS");
    }

    @Test
    void aReceiveThatIsTooShortStopsBothRcQps() throws Exception {
        pair(QpType.RC);
        b.receive(1, b.sge(0, 300));
        b.receive(2, b.sge(0, 400));
        a.post(send(3, 301));
        a.expect("3 REM_INV_REQ_ERR");
        b.expect("1 LOC_LEN_ERR", "2 WR_FLUSH_ERR");
    }

    @ParameterizedTest
    @EnumSource(names = {"UC", "UD"})
    void anUnreliableQpDropsWhatItCannotTakeAndKeepsTheReceive(QpType type) throws Exception {
        pair(type);
        a.post(send(1, 8));
        b.receive(2, b.sge(0, 300));
        a.post(send(3, 301));
        b.expect();
        a.post(send(4, 260));
        assertThat(b.next().byteLen()).isEqualTo(type == QpType.UD ? 300 : 260);
        a.expect("1 SUCCESS", "3 SUCCESS", "4 SUCCESS");
    }

    @ParameterizedTest
    @EnumSource(names = {"RC", "UC", "UD"})
    void aReceiveWithABadKeyStopsItsQp(QpType type) throws Exception {
        pair(type);
        b.receive(1, b.sge(4000, 100));
        a.post(send(2, 8));
        b.expect("1 LOC_PROT_ERR");
        a.expect(type == QpType.RC ? "2 REM_OP_ERR" : "2 SUCCESS");
        assertThat(b.state()).isEqualTo(QpState.ERR);
    }

    @ParameterizedTest
    @CsvSource({
        "RDMA_WRITE,           3600, 600, 14, REM_ACCESS_ERR,  QP_ACCESS_ERR",
        "RDMA_READ,            3600, 600, 14, REM_ACCESS_ERR,  QP_ACCESS_ERR",
        "ATOMIC_FETCH_AND_ADD, 4096,   8, 14, REM_ACCESS_ERR,  QP_ACCESS_ERR",
        "ATOMIC_FETCH_AND_ADD,    4,   8, 14, REM_INV_REQ_ERR, QP_ACCESS_ERR",
        "RDMA_WRITE,              0,   8, 12, REM_INV_REQ_ERR, QP_REQ_ERR",
        "RDMA_READ,               0,   8, 10, REM_INV_REQ_ERR, QP_REQ_ERR",
        "ATOMIC_CMP_AND_SWP,      0,   8,  6, REM_INV_REQ_ERR, QP_REQ_ERR"
    })
    void aRefusedRdmaRequestChangesNoMemoryAndRaisesAnEvent(
            WrOpcode opcode, int offset, int length, int qpAccess, WcStatus status, EventType event) throws Exception {
        pair(QpType.RC, TestDevice.USUAL.with(QpField.QP_ACCESS_FLAGS, qpAccess));
        byte[] before = b.fill(1);
        a.post(a.wr(1, opcode, 0, length).withRemote(b.at(offset)));

        a.expect("1 " + status);
        assertThat(fixture.events()).containsExactly(new AsyncEvent(event, b.qp));
        assertThat(b.state()).isEqualTo(QpState.ERR);
        assertThat(b.bytes(0, before.length)).isEqualTo(before);
    }

    @Test
    void aKeyOpensNothingInAnotherPdOrBeyondItsRights() throws Exception {
        ByteBuffer memory = ByteBuffer.allocateDirect(8);
        for (Mr mr : List.of(
                device.regMr(device.allocPd(), memory, TestDevice.ALL_ACCESS),
                device.regMr(fixture.pd, memory, Set.of(Access.REMOTE_READ)))) {
            pair(QpType.RC);
            a.post(a.wr(1, WrOpcode.RDMA_WRITE, 0, 8).withRemote(new SendWr.Remote(mr.addr(), mr.rkey())));
            a.expect("1 REM_ACCESS_ERR");
            pair(QpType.RC);
            a.post(a.wr(2, WrOpcode.RDMA_READ, 0, 8)
                    .withSgList(List.of(new Sge(mr.addr(), 8, mr.lkey())))
                    .withRemote(b.at(0)));
            a.expect("2 LOC_PROT_ERR");
        }
    }

    @Test
    void aDatagramLongerThanTheMtuIsALengthError() throws Exception {
        pair(QpType.UD);
        a.post(send(1, 8).withSgList(List.of(a.sge(0, 4096), a.sge(0, 1))));
        a.expect("1 LOC_LEN_ERR");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7})
    void aSilentPeerGetsTheRequestOnceAndThenRetryCntTimes(int retryCnt) throws Exception {
        pair(QpType.RC, TestDevice.USUAL.with(QpField.TIMEOUT, 8).with(QpField.RETRY_CNT, retryCnt));
        b.moveTo(QpState.ERR);
        long startNs = device.nowNs();
        a.post(send(1, 8));

        assertThat(a.next().status()).isEqualTo(WcStatus.RETRY_EXC_ERR);
        assertThat(device.nowNs() - startNs).isGreaterThanOrEqualTo((retryCnt + 1) * (4096L << 8));
        assertThat(fixture.counted("sent")).isEqualTo(retryCnt + 1);
        assertThat(a.state()).isEqualTo(QpState.ERR);
    }

    @Test
    void aTimeoutOfZeroNeverExpires() throws Exception {
        pair(QpType.RC, TestDevice.USUAL.with(QpField.TIMEOUT, 0).with(QpField.RETRY_CNT, 0));
        b.moveTo(QpState.ERR);
        a.post(send(1, 8));
        a.expect();
    }

    @Test
    void rnrRetriesRunOutUnlessThereAreSeven() throws Exception {
        pair(QpType.RC, TestDevice.USUAL.with(QpField.RNR_RETRY, 6));
        long startNs = device.nowNs();
        a.post(send(1, 600));
        assertThat(a.next().status()).isEqualTo(WcStatus.RNR_RETRY_EXC_ERR);
        assertThat(device.nowNs() - startNs).isGreaterThanOrEqualTo(6 * 640_000);
        assertThat(fixture.counted("rnr_nak_sent")).isEqualTo(7);

        pair(QpType.RC);
        a.post(a.wr(2, WrOpcode.RDMA_WRITE_WITH_IMM, 0, 600).withRemote(b.at(0)));
        while (fixture.counted("rnr_nak_sent") < 20) {
            a.expect();
        }
        b.receive(3);
        assertThat(b.next().byteLen()).isEqualTo(600);
        a.expect("2 SUCCESS");
    }

    @Test
    void anOverrunReportsTheCqAndStopsTheQp() throws Exception {
        a = new Endpoint(fixture, QpType.UC, 8, device.createCq(2), null);
        b = fixture.end(QpType.UC);
        fixture.connect(a, b);
        a.post(send(1, 8), send(2, 8), send(3, 8));

        assertThat(fixture.events())
                .containsExactly(new AsyncEvent(EventType.CQ_ERR, a.cq), new AsyncEvent(EventType.QP_FATAL, a.qp));
        assertThat(a.state()).isEqualTo(QpState.ERR);
        a.expect("1 SUCCESS", "2 SUCCESS");
    }
}
