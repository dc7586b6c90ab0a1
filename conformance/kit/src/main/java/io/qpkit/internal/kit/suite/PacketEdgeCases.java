package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.send;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;

/** Entries that end where a packet does, or a byte off. A driver takes its place in a list from one packet to the next. */
final class PacketEdgeCases {
    /** A packet ends here at the default path MTU, and at any smaller one. */
    private static final int EDGE = 1024;

    private PacketEdgeCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC)) {
            add(catalogue, type, "receive", recv(B));
            for (WrOpcode opcode : List.of(WrOpcode.SEND, WrOpcode.RDMA_WRITE, WrOpcode.RDMA_READ)) {
                if (DataCases.opcodes(type).contains(opcode)) {
                    add(catalogue, type, opcode.name(), send(A, opcode));
                }
            }
        }
    }

    private static void add(Catalogue catalogue, QpType type, String name, Step request) {
        Step halved = request.sized(Keys.SGES, 2);
        catalogue.add(
                Catalogue.id("list", type, "packet-edge", name),
                "An entry ends with a packet, or a byte off",
                aroundTheEdge(type, halved));
        for (int empty = 1; empty <= 2; empty++) {
            catalogue.add(
                    Catalogue.id("list", type, "packet-edge", name, "empty-entry-" + empty),
                    "An entry of no bytes stands at the end of a packet, or a byte off",
                    aroundTheEdge(type, halved.with(Keys.EMPTY_SGE, empty)));
        }
    }

    private static ScenarioBuilder aroundTheEdge(QpType type, Step request) {
        boolean isReceive = request.subject().equals(B);
        boolean needsReceive = request.get(Keys.OPCODE, WrOpcode.SEND) == WrOpcode.SEND;
        return ScenarioBuilder.of(
                        qp(A, type).with(Keys.MAX_SEND_SGE, 3), qp(B, type).with(Keys.MAX_RECV_SGE, 3))
                .connect()
                .repeat(3, (builder, round) -> {
                    int length = 2 * (EDGE - 1 + round);
                    builder.when(needsReceive, (isReceive ? request : recv(B)).sized(Keys.LENGTH, length))
                            .then((isReceive ? send(A) : request).sized(Keys.LENGTH, length))
                            .poll("a.send", "b.recv");
                });
    }
}
