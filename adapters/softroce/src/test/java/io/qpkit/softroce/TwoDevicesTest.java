package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TwoDevicesTest {
    private static final QpAttr ATTR = TestDevice.USUAL.with(QpField.PATH_MTU, Mtu.MTU_4096.code());
    private static final int BYTES = 64 << 10;

    @Test
    void manyQpsTogetherSendNoMoreThanASocketHoldsUntilTheyAreAnswered() throws Exception {
        try (TestDevice fixture = TestDevice.open("soft-udp");
                ScriptedPeer silent = new ScriptedPeer(fixture)) {
            List<Endpoint> ends = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                ends.add(fixture.end(QpType.RC, BYTES));
                silent.adopt(ends.get(i));
            }
            long startNs = System.nanoTime();
            for (Endpoint end : ends) {
                end.post(end.send(1, BYTES));
            }

            // The budget is at most 256 packets, and is granted again after each 20 ms of silence.
            long sent = fixture.counted("sent");
            assertThat(sent).isBetween(1L, 256 * (1 + (System.nanoTime() - startNs) / 20_000_000));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RDMA_WRITE", "RDMA_READ"})
    void manyQpsShareTheWireAndASilentPeerDoesNotStopThem(WrOpcode opcode) throws Exception {
        try (TestDevice here = TestDevice.open("soft-udp");
                TestDevice there = TestDevice.open("soft-udp");
                ScriptedPeer silent = new ScriptedPeer(here)) {
            Endpoint stuck = here.end(QpType.RC, 1 << 20);
            silent.adopt(stuck);
            stuck.post(stuck.wr(0, WrOpcode.RDMA_READ, 0, 1 << 20).withRemote(stuck.at(0)));
            Map<Endpoint, Endpoint> pairs = new LinkedHashMap<>();
            for (int i = 0; i < 100; i++) {
                Endpoint a = here.end(QpType.RC, BYTES);
                Endpoint b = there.end(QpType.RC, BYTES);
                a.bringUp(there.gid(), b.qp.qpNum(), ATTR);
                b.bringUp(here.gid(), a.qp.qpNum(), ATTR);
                a.fill(i);
                b.fill(~i);
                a.post(a.wr(1, opcode, 0, BYTES).withRemote(b.at(0)));
                pairs.put(a, b);
            }

            for (Map.Entry<Endpoint, Endpoint> pair : pairs.entrySet()) {
                assertThat(pair.getKey().next().status()).isEqualTo(WcStatus.SUCCESS);
                assertThat(pair.getKey().memory).isEqualTo(pair.getValue().memory);
            }
        }
    }
}
