package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransferTest extends BothWiresFixture {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 255, 256, 257, 512, 1501})
    void aSendIsGatheredSegmentedAndScattered(int length) throws Exception {
        for (QpType type : List.of(QpType.RC, QpType.UC)) {
            pair(type);
            byte[] source = a.fill(length);
            b.receive(1, b.sge(0, 100), b.sge(100, 0), b.sge(100, 2000));
            a.post(a.wr(2, WrOpcode.SEND_WITH_IMM, 0, 0)
                    .withSgList(List.of(a.sge(0, length / 3), a.sge(length / 3, length - length / 3)))
                    .withImmData(0xcafe_f00d));

            assertThat(b.next())
                    .isEqualTo(new Completion(
                            1,
                            WcStatus.SUCCESS,
                            b.qp.qpNum(),
                            WcOpcode.RECV,
                            length,
                            Set.of(WcFlag.WITH_IMM),
                            0xcafe_f00d,
                            a.qp.qpNum()));
            assertThat(b.bytes(0, length + 8)).isEqualTo(Arrays.copyOf(Arrays.copyOf(source, length), length + 8));
            a.expect("2 SUCCESS");
        }
    }

    @Test
    void megabytesCrossWithoutARetry() throws Exception {
        int size = 8 << 20;
        for (QpType type : List.of(QpType.RC, QpType.UC)) {
            a = fixture.end(type, size);
            b = fixture.end(type, size);
            fixture.connect(a, b, TestDevice.USUAL.with(QpField.PATH_MTU, Mtu.MTU_4096.code()));
            byte[] written = a.fill(1);
            b.receive(1);
            a.post(a.wr(2, WrOpcode.RDMA_WRITE_WITH_IMM, 0, size).withRemote(b.at(0)));
            assertThat(b.next())
                    .extracting(Completion::opcode, Completion::byteLen)
                    .containsExactly(WcOpcode.RECV_RDMA_WITH_IMM, size);
            assertThat(Arrays.mismatch(b.bytes(0, size), written)).isEqualTo(-1);
            a.expect("2 SUCCESS");
            if (type == QpType.RC) {
                byte[] read = b.fill(2);
                a.post(
                        a.wr(3, WrOpcode.RDMA_READ, 0, size).withRemote(b.at(0)),
                        a.wr(4, WrOpcode.RDMA_READ, 0, 8).withRemote(b.at(0)));
                a.expect("3 SUCCESS", "4 SUCCESS");
                assertThat(Arrays.mismatch(a.bytes(0, size), read)).isEqualTo(-1);
            }
        }
        assertThat(fixture.counted("retransmitted")).isZero();
    }

    @Test
    void atomicsReturnTheOldValue() throws Exception {
        pair(QpType.RC);
        b.memory.putLong(8, 40);
        long target = b.mr.addr() + 8;
        a.post(
                a.wr(1, WrOpcode.ATOMIC_FETCH_AND_ADD, 0, 8).withRemote(new SendWr.Remote(target, b.mr.rkey(), 2, 0)),
                a.wr(2, WrOpcode.ATOMIC_CMP_AND_SWP, 8, 8).withRemote(new SendWr.Remote(target, b.mr.rkey(), 41, 7)),
                a.wr(3, WrOpcode.ATOMIC_CMP_AND_SWP, 16, 8).withRemote(new SendWr.Remote(target, b.mr.rkey(), 42, 9)));

        a.expect("1 SUCCESS", "2 SUCCESS", "3 SUCCESS");
        assertThat(List.of(a.memory.getLong(0), a.memory.getLong(8), a.memory.getLong(16), b.memory.getLong(8)))
                .containsExactly(40L, 42L, 42L, 9L);
    }

    @Test
    void aFencedSendCarriesWhatTheReadBeforeItFetched() throws Exception {
        pair(QpType.RC);
        byte[] remote = b.fill(1);
        b.receive(1, b.sge(2000, 600));
        a.post(
                a.wr(2, WrOpcode.RDMA_READ, 0, 600).withRemote(b.at(0)),
                a.send(3, 600).withFlags(Set.of(SendFlag.FENCE)));

        b.expect("1 SUCCESS");
        assertThat(b.bytes(2000, 600)).isEqualTo(Arrays.copyOf(remote, 600));
        a.expect("2 SUCCESS");
    }

    @Test
    void inlineDataIsCopiedAtThePostAndNeedsNoKey() throws Exception {
        pair(QpType.RC);
        byte[] posted = a.fill(1);
        a.post(SendWr.of(1, WrOpcode.SEND, List.of(new Sge(a.mr.addr(), 64, 0)), SendFlag.INLINE));
        a.fill(2);
        fixture.settle();
        b.receive(2, b.sge(0, 64));

        b.expect("2 SUCCESS");
        assertThat(b.bytes(0, 64)).isEqualTo(Arrays.copyOf(posted, 64));
    }

    @Test
    void emptyReadsAndWritesNeedNoKey() throws Exception {
        pair(QpType.RC);
        SendWr.Remote nowhere = new SendWr.Remote(0, 0);
        a.post(
                a.wr(1, WrOpcode.RDMA_WRITE, 0, 0).withRemote(nowhere),
                a.wr(2, WrOpcode.RDMA_READ, 0, 0).withRemote(nowhere));
        a.expect("1 SUCCESS", "2 SUCCESS");
    }

    @Test
    void aQpCanBeConnectedToItself() throws Exception {
        a = fixture.end(QpType.RC);
        a.bringUp(fixture.gid(), a.qp.qpNum(), TestDevice.USUAL);
        a.receive(1, a.sge(1000, 1000));
        a.post(a.send(2, 1000));
        a.expect("1 SUCCESS", "2 SUCCESS");
    }

    @Test
    void aFastRegisteredKeyWorksFromRegistrationToInvalidation() throws Exception {
        pair(QpType.RC);
        Mr fast = device.allocMr(fixture.pd, ByteBuffer.allocateDirect(64));
        int key = fast.rkey() ^ 0x55;
        SendWr register = SendWr.of(1, WrOpcode.REG_MR, List.of(), SendFlag.SIGNALED)
                .withReg(new SendWr.Registration(fast, key, TestDevice.ALL_ACCESS));
        SendWr write = a.wr(2, WrOpcode.RDMA_WRITE, 0, 64).withRemote(new SendWr.Remote(fast.addr(), key));
        b.post(
                register,
                SendWr.of(5, WrOpcode.LOCAL_INV, List.of(), SendFlag.SIGNALED).withInvalidateRkey(key),
                register);
        b.expect("1 SUCCESS", "5 SUCCESS", "1 SUCCESS");
        b.receive(3, b.sge(0, 8));
        a.post(write, a.wr(4, WrOpcode.SEND_WITH_INV, 0, 8).withInvalidateRkey(key), write);

        assertThat(b.next())
                .extracting(Completion::flags, Completion::immData)
                .containsExactly(Set.of(WcFlag.WITH_INV), key);
        a.expect("2 SUCCESS", "4 SUCCESS", "2 REM_ACCESS_ERR");
    }

    @Test
    void aDatagramArrivesBehindFortyBytesThatEndInItsIpHeader() throws Exception {
        pair(QpType.UD);
        byte[] source = a.fill(1);
        b.receive(1, b.sge(0, 140));
        a.post(send(2, 100));

        assertThat(b.next())
                .isEqualTo(new Completion(
                        1, WcStatus.SUCCESS, b.qp.qpNum(), WcOpcode.RECV, 140, Set.of(WcFlag.GRH), 0, a.qp.qpNum()));
        assertThat(b.bytes(20, 1)).containsExactly(0x45);
        assertThat(b.bytes(32, 4)).isEqualTo(Arrays.copyOfRange(fixture.gid().bytes(), 12, 16));
        assertThat(b.bytes(40, 100)).isEqualTo(Arrays.copyOf(source, 100));
    }

    @Test
    void aWrongQkeyIsDroppedAndOneWithItsHighBitStandsForTheSendersOwn() throws Exception {
        pair(QpType.UD);
        b.receive(1, b.sge(0, 100));
        a.post(a.send(2, 8).withUd(fixture.to(fixture.gid(), b.qp.qpNum(), TestDevice.QKEY + 1)));
        b.expect();
        a.post(a.send(3, 8).withUd(fixture.to(fixture.gid(), b.qp.qpNum(), 0x8000_0000)));
        b.expect("1 SUCCESS");
        a.expect("2 SUCCESS", "3 SUCCESS");
    }

    @Test
    void theOneGsiQpHasNumberOneAndReachesItself() throws Exception {
        a = fixture.end(QpType.GSI);
        assertRefused(Errno.EINVAL, () -> fixture.end(QpType.GSI));
        a.bringUp(fixture.gid(), 0, TestDevice.USUAL.with(QpField.QKEY, 0x8001_0000L));
        a.receive(1, a.sge(1000, 296));
        a.post(a.send(2, 256).withUd(fixture.to(fixture.gid(), 1, 0x8001_0000)));
        a.expect("2 SUCCESS", "1 SUCCESS");
        device.destroy(a.qp);
        assertThat(fixture.end(QpType.GSI).qp.qpNum()).isOne();
    }

    @Test
    void multicastReachesEachAttachedQpOnce() throws Exception {
        for (Gid group : List.of(Gid.ofIpv4(0xef01_0203), new Gid(0xff0eL << 48, 7))) {
            pair(QpType.UD);
            for (Endpoint end : List.of(a, b, b)) {
                device.attachMcast(end.qp, group, 0);
                end.receive(1, end.sge(100, 100));
            }
            SendWr toGroup = a.send(2, 8).withUd(fixture.to(group, 0xff_ffff, TestDevice.QKEY));
            a.post(toGroup);
            a.expect("2 SUCCESS", "1 SUCCESS");
            b.expect("1 SUCCESS");

            assertRefused(Errno.EBUSY, () -> device.destroy(b.qp));
            device.detachMcast(b.qp, group, 0);
            assertRefused(Errno.EINVAL, () -> device.detachMcast(b.qp, group, 0));
            a.post(toGroup);
            b.expect();
            device.destroy(b.qp);
        }
    }
}
