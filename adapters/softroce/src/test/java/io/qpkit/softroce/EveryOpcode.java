package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;

/**
 * Makes a device send each opcode and each kind of NAK. Requests run one at a time, so the order is fixed. No SEND has
 * under 16 bytes, on which Wireshark 4.0's guess at RPC over RDMA fails whoever sent them.
 */
final class EveryOpcode {
    private static final int IMMEDIATE = 0x0102_0304;
    private static final int THREE_PACKETS = 2 * 256 + 17;
    private static final QpAttr PATIENT = TestDevice.USUAL.with(QpField.TIMEOUT, 0);

    private final TestDevice fixture;
    private Endpoint a;
    private Endpoint b;

    private EveryOpcode(TestDevice fixture) {
        this.fixture = fixture;
    }

    static void send(TestDevice fixture) throws VerbsException {
        EveryOpcode traffic = new EveryOpcode(fixture);
        traffic.pair(QpType.RC, PATIENT);
        traffic.sendsAndWrites();
        traffic.readsAndAtomics();
        traffic.invalidations();
        traffic.pair(QpType.UC, PATIENT);
        traffic.sendsAndWrites();
        traffic.datagrams();
        traffic.naks();
    }

    private void pair(QpType type, QpAttr attr) throws VerbsException {
        a = fixture.end(type);
        b = fixture.end(type);
        fixture.connect(a, b, attr);
        a.fill(1);
        b.fill(2);
    }

    private void run(SendWr wr, WcStatus expected) throws VerbsException {
        a.post(wr);
        assertThat(a.next().status()).isEqualTo(expected);
    }

    private void deliver(SendWr wr) throws VerbsException {
        b.receive(0, b.sge(0, 1024));
        run(wr.withImmData(IMMEDIATE), WcStatus.SUCCESS);
        assertThat(b.next().status()).isEqualTo(WcStatus.SUCCESS);
    }

    private void sendsAndWrites() throws VerbsException {
        for (int length : List.of(THREE_PACKETS, 18)) {
            deliver(a.send(0, length).withFlags(Set.of(SendFlag.SIGNALED, SendFlag.SOLICITED)));
            deliver(a.wr(0, WrOpcode.SEND_WITH_IMM, 0, length));
            run(a.wr(0, WrOpcode.RDMA_WRITE, 0, length).withRemote(b.at(0x10)), WcStatus.SUCCESS);
            deliver(a.wr(0, WrOpcode.RDMA_WRITE_WITH_IMM, 0, length).withRemote(b.at(0x20)));
        }
    }

    private void readsAndAtomics() throws VerbsException {
        for (int length : List.of(THREE_PACKETS, 19)) {
            run(a.wr(0, WrOpcode.RDMA_READ, 0, length).withRemote(b.at(0x30)), WcStatus.SUCCESS);
        }
        b.memory.putLong(0x40, 1000);
        run(atomic(WrOpcode.ATOMIC_CMP_AND_SWP, 0x40, 1000, 2000), WcStatus.SUCCESS);
        run(atomic(WrOpcode.ATOMIC_FETCH_AND_ADD, 0x40, 5, 0), WcStatus.SUCCESS);
    }

    private SendWr atomic(WrOpcode opcode, int offset, long compareAdd, long swap) {
        return a.wr(0, opcode, 0, 8).withRemote(new SendWr.Remote(b.mr.addr() + offset, b.mr.rkey(), compareAdd, swap));
    }

    private void invalidations() throws VerbsException {
        Mr fast = fixture.device.allocMr(fixture.pd, ByteBuffer.allocateDirect(8));
        for (int length : List.of(256 + 16, 16)) {
            b.post(SendWr.of(0, WrOpcode.REG_MR, List.of())
                    .withReg(new SendWr.Registration(fast, fast.rkey(), TestDevice.ALL_ACCESS)));
            deliver(a.wr(0, WrOpcode.SEND_WITH_INV, 0, length).withInvalidateRkey(fast.rkey()));
        }
    }

    private void datagrams() throws VerbsException {
        pair(QpType.UD, PATIENT);
        SendWr.Datagram unicast = fixture.to(fixture.gid(), b.qp.qpNum(), TestDevice.QKEY);
        deliver(a.send(0, 64).withUd(unicast));
        deliver(a.wr(0, WrOpcode.SEND_WITH_IMM, 0, 64).withUd(unicast));
        Gid group = Gid.ofIpv4(0xef01_0203);
        fixture.device.attachMcast(b.qp, group, 0);
        deliver(a.send(0, 64).withUd(fixture.to(group, 0xff_ffff, TestDevice.QKEY)));
    }

    private void naks() throws VerbsException {
        pair(QpType.RC, PATIENT.with(QpField.RNR_RETRY, 0));
        run(a.send(0, 16), WcStatus.RNR_RETRY_EXC_ERR);
        pair(QpType.RC, TestDevice.USUAL.with(QpField.RETRY_CNT, 0).with(QpField.SQ_PSN, 5));
        run(a.send(0, 16), WcStatus.RETRY_EXC_ERR);
        pair(QpType.RC, PATIENT);
        run(atomic(WrOpcode.ATOMIC_FETCH_AND_ADD, 1, 5, 0), WcStatus.REM_INV_REQ_ERR);
        pair(QpType.RC, PATIENT);
        run(a.wr(0, WrOpcode.RDMA_READ, 0, 8).withRemote(b.at(4096)), WcStatus.REM_ACCESS_ERR);
        pair(QpType.RC, PATIENT);
        b.receive(0, new Sge(b.mr.addr(), 16, 0));
        run(a.send(0, 16), WcStatus.REM_OP_ERR);
    }
}
