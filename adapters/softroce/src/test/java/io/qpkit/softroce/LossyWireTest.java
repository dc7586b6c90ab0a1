package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.verbs.Completion;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LossyWireTest {
    private static final int MESSAGES = 60;
    private static final int SLOT = 3000;
    private static final int COUNTER_AT = MESSAGES * SLOT;
    private static final List<WrOpcode> OPCODES = List.of(
            WrOpcode.SEND,
            WrOpcode.RDMA_WRITE,
            WrOpcode.RDMA_WRITE_WITH_IMM,
            WrOpcode.RDMA_READ,
            WrOpcode.ATOMIC_FETCH_AND_ADD);

    private static WireFaults tenPercent(long seed) {
        return new WireFaults(seed, 0.1, 0.1, 0.1, 0.02, 200_000);
    }

    @Property(tries = 300, seed = "4791")
    void rcDeliversEveryByteOnceAndInOrder(@ForAll long seed) throws Exception {
        Map<String, Long> counters = exchange(seed);
        assertThat(counters.get("retransmitted")).isPositive();
        assertThat(counters.get("duplicate_request")).isPositive();
    }

    @Test
    void aWaitWithoutEndReturnsWhileRnrRetriesGoOn() throws Exception {
        try (TestDevice fixture = new TestDevice(SoftRoce.inMemory())) {
            Endpoint a = fixture.end(QpType.RC);
            fixture.connect(a, fixture.end(QpType.RC), TestDevice.USUAL.with(QpField.MIN_RNR_TIMER, 1));
            a.post(a.send(1, 8));
            fixture.device.await(Long.MAX_VALUE);

            assertThat(fixture.counted("rnr_nak_sent")).isBetween(2L, 10_000L);
        }
    }

    @Test
    void aSeedRepeatsItsRunExactly() throws Exception {
        assertThat(exchange(1)).isEqualTo(exchange(1)).isNotEqualTo(exchange(2));
    }

    /** Moves one slot of memory with each request, by a random operation, and checks both sides. */
    private static Map<String, Long> exchange(long seed) throws VerbsException {
        try (TestDevice fixture = new TestDevice(SoftRoce.inMemory(tenPercent(seed)))) {
            SplittableRandom random = new SplittableRandom(seed);
            Endpoint a = fixture.end(QpType.RC, COUNTER_AT);
            Endpoint b = fixture.end(QpType.RC, COUNTER_AT + 8);
            int psn = 0xff_ffff - random.nextInt(300);
            fixture.connect(a, b, TestDevice.USUAL.with(QpField.SQ_PSN, psn).with(QpField.RQ_PSN, psn));
            ByteBuffer wantedInA = ByteBuffer.wrap(a.fill(seed)).order(ByteOrder.nativeOrder());
            ByteBuffer wantedInB = ByteBuffer.wrap(b.fill(~seed)).order(ByteOrder.nativeOrder());
            List<SendWr> received = new ArrayList<>();
            for (int i = 0; i < MESSAGES; i++) {
                WrOpcode opcode = OPCODES.get(random.nextInt(OPCODES.size()));
                int at = i * SLOT;
                int length = random.nextInt(SLOT + 1);
                SendWr wr = a.wr(i, opcode, at, length).withRemote(b.at(at));
                switch (opcode) {
                    case RDMA_READ -> wantedInA.put(at, wantedInB, at, length);
                    case ATOMIC_FETCH_AND_ADD -> {
                        wr = a.wr(i, opcode, at, 8)
                                .withRemote(new SendWr.Remote(b.mr.addr() + COUNTER_AT, b.mr.rkey(), 1, 0));
                        wantedInA.putLong(at, wantedInB.getLong(COUNTER_AT));
                        wantedInB.putLong(COUNTER_AT, wantedInB.getLong(COUNTER_AT) + 1);
                    }
                    default -> wantedInB.put(at, wantedInA, at, length);
                }
                if (opcode == WrOpcode.SEND || opcode == WrOpcode.RDMA_WRITE_WITH_IMM) {
                    received.add(wr);
                }
                a.post(wr);
            }
            // Each receive comes late, so that RNR NAKs are lost and repeated too.
            for (SendWr wr : received) {
                fixture.pass(random.nextLong(1_000_000));
                b.receive(wr.wrId(), b.sge((int) wr.wrId() * SLOT, SLOT));
                assertThat(b.next())
                        .extracting(Completion::wrId, Completion::status, Completion::byteLen)
                        .containsExactly(
                                wr.wrId(), WcStatus.SUCCESS, wr.sgList().get(0).length());
            }
            b.receive(-1, b.sge(0, SLOT));
            a.expect(IntStream.range(0, MESSAGES).mapToObj(i -> i + " SUCCESS").toArray(String[]::new));
            b.expect();
            assertThat(a.memory.mismatch(wantedInA)).isEqualTo(-1);
            assertThat(b.memory.mismatch(wantedInB)).isEqualTo(-1);
            return SoftRoce.counters(fixture.device);
        }
    }

    @Property(tries = 50, seed = "4791")
    void ucDeliversWholeMessagesOrNone(@ForAll long seed) throws Exception {
        try (TestDevice fixture = new TestDevice(SoftRoce.inMemory(tenPercent(seed)))) {
            Endpoint a = fixture.end(QpType.UC, COUNTER_AT);
            Endpoint b = fixture.end(QpType.UC, COUNTER_AT);
            fixture.connect(a, b);
            a.fill(seed);
            for (int i = 0; i < MESSAGES; i++) {
                b.receive(i, b.sge(i * SLOT, SLOT));
                a.post(a.wr(i, WrOpcode.SEND_WITH_IMM, i * SLOT, 700).withImmData(i));
            }
            fixture.settle();

            List<Completion> arrived = fixture.device.pollCq(b.cq, MESSAGES);
            assertThat(arrived).hasSizeBetween(1, MESSAGES - 1);
            for (Completion each : arrived) {
                assertThat(b.bytes((int) each.wrId() * SLOT, each.byteLen()))
                        .isEqualTo(a.bytes(each.immData() * SLOT, 700));
            }
        }
    }
}
