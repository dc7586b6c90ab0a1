package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.KeyChoice;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.function.Function;

/** Messages whose packets do not fit, stop short, or queue up behind a long read. */
final class PacketCases {
    private PacketCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC)) {
            for (WrOpcode opcode : List.of(WrOpcode.SEND, WrOpcode.RDMA_WRITE)) {
                Step request = send(A, opcode).sized(Keys.LENGTH, 1500);
                catalogue.add(
                        Catalogue.id("mtu", type, opcode + "-packets-too-long"),
                        opcode + " to a QP with a smaller path MTU",
                        atMtus(type, Mtu.MTU_1024, Mtu.MTU_512).then(request));
                catalogue.add(
                        Catalogue.id("mtu", type, opcode + "-packets-too-short"),
                        opcode + " to a QP with a larger path MTU",
                        atMtus(type, Mtu.MTU_512, Mtu.MTU_1024).then(request));
            }
            catalogue.add(
                    Catalogue.id("mtu", type, "single-packet-too-long"),
                    "A send of one packet to a QP with a smaller path MTU",
                    atMtus(type, Mtu.MTU_1024, Mtu.MTU_512).then(send(A).sized(Keys.LENGTH, 513)));
            catalogue.add(
                    Catalogue.id("mtu", type, "within-both"),
                    "A message that fits both path MTUs arrives",
                    atMtus(type, Mtu.MTU_1024, Mtu.MTU_512).then(send(A).sized(Keys.LENGTH, 512)));
        }
        catalogue.add(
                "drop/uc/middle-overflows",
                "The last packet of a message that is too long does not complete the receive",
                ScenarioBuilder.connected(QpType.UC)
                        .then(recv(B).sized(Keys.LENGTH, 1500), send(A).sized(Keys.LENGTH, 2100)));
        catalogue.add(
                "drop/uc/cut-off",
                "A message that a bad lkey cuts off does not spoil the next",
                ScenarioBuilder.connected(QpType.UC)
                        .then(
                                recv(B).sized(Keys.LENGTH, 4000),
                                send(A).sized(Keys.LENGTH, 4000)
                                        .sized(Keys.SGES, 2)
                                        .with(Keys.LKEY, KeyChoice.BAD))
                        .then(modify(A, QpState.RESET))
                        .settle()
                        .then(up(A), send(A))
                        .poll("b.recv"));
        catalogue.add(
                "drop/uc/cut-off-by-reset",
                "A message that a reset cuts off does not spoil the next",
                ScenarioBuilder.connected(QpType.UC)
                        .then(recv(B), send(A, WrOpcode.RDMA_WRITE).sized(Keys.LENGTH, 600_000))
                        .then(modify(A, QpState.RESET))
                        .settle()
                        .then(up(A), send(A))
                        .poll("b.recv"));
        behindRead(catalogue);
    }

    /** The other pair's writes keep the wire busy, so the answer to the read is still going out when the rest arrive. */
    private static void behindRead(Catalogue catalogue) {
        Step read = send(A, WrOpcode.RDMA_READ).sized(Keys.LENGTH, 100_000);
        catalogue.add(
                "retry/rc/none-needed/behind-read",
                "Requests behind a read complete with no timer to send them again",
                underLoad(up(A).with(QpField.TIMEOUT, 0), chain(read, send(A, WrOpcode.RDMA_WRITE), send(A))));
        catalogue.add(
                "retry/rc/none-needed/read-behind-read",
                "A read behind a read completes with no retry to spend",
                underLoad(up(A).with(QpField.RETRY_CNT, 0), chain(read, send(A, WrOpcode.RDMA_READ))));
    }

    private static ScenarioBuilder underLoad(Step connect, Step post) {
        Function<String, Step> load = from -> send(from, WrOpcode.RDMA_WRITE).sized(Keys.LENGTH, 140_000);
        return ScenarioBuilder.of(qp(A, QpType.RC), qp(B, QpType.RC), qp("c", QpType.RC), qp("d", QpType.RC))
                .then(connect, up(B), up("c"), up("d"), recv(B))
                .then(post, load.apply("c"), load.apply("d"));
    }

    private static ScenarioBuilder atMtus(QpType type, Mtu sender, Mtu receiver) {
        return ScenarioBuilder.pair(type)
                .then(
                        up(A).with(QpField.PATH_MTU, sender.code()),
                        up(B).with(QpField.PATH_MTU, receiver.code()),
                        recv(B).sized(Keys.LENGTH, 2000));
    }
}
