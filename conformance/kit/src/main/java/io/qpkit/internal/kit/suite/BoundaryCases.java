package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.peer;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.region;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Requests at the limits of a driver's arithmetic: the end of a page, each short length, 31 bits of length, and the last opcode. */
final class BoundaryCases {
    private static final int PAGE = 4096;

    /** Drivers copy the shorter of these into a header or a completion, and send the longer from its pages. */
    private static final List<Integer> LENGTHS = List.of(3, 8, 24, 200);

    private BoundaryCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            for (WrOpcode opcode : DataCases.opcodes(type)) {
                if (opcode != WrOpcode.SEND_WITH_IMM && opcode != WrOpcode.RDMA_WRITE_WITH_IMM) {
                    acrossPages(catalogue, type, opcode);
                    if (type == QpType.RC) {
                        shortLengths(catalogue, type, opcode);
                    }
                }
            }
            longestReceive(catalogue, type);
            if (type != QpType.RC) {
                catalogue.add(
                        Catalogue.id("fault", type, "opcode-undefined"),
                        "An opcode past the last that libibverbs has",
                        ScenarioBuilder.connected(type).then(times(2, recv(B)), send(A, WrOpcode.UNDEFINED)));
            }
        }
    }

    /** Each message has a page boundary of its own, with one byte or all but one before it, and the reverse at the other end. */
    private static void acrossPages(Catalogue catalogue, QpType type, WrOpcode opcode) {
        int bytes = (2 * LENGTHS.size() + 1) * PAGE;
        int header = type.isDatagram() ? GRH_BYTES : 0;
        ScenarioBuilder builder = ScenarioBuilder.connected(type)
                .then(
                        region("near", A).sized(Keys.LENGTH, bytes),
                        region("far", B).sized(Keys.LENGTH, bytes));
        List<Step> requests = new ArrayList<>();
        for (int length : LENGTHS) {
            for (int before : List.of(1, length - 1)) {
                int boundary = (requests.size() + 1) * PAGE;
                int remote = boundary - (length - before);
                Step request = send(A, opcode)
                        .sized(Keys.LENGTH, length)
                        .with(Keys.MR, "near")
                        .with(Keys.OFFSET, boundary - before);
                if (opcode == WrOpcode.SEND) {
                    builder.then(recv(B).with(Keys.MR, "far")
                            .with(Keys.OFFSET, remote - header)
                            .sized(Keys.LENGTH, header + length));
                    requests.add(request);
                } else {
                    requests.add(request.with(Keys.REMOTE_MR, "far").with(Keys.REMOTE_OFFSET, remote));
                }
            }
        }
        catalogue.add(
                Catalogue.id("data", type, opcode, "across-pages"),
                type + " " + opcode + " between buffers that cross the end of a page",
                builder.then(chain(requests)));
    }

    /** Each pad, and on a path with small TCP segments each place at which one can end in a header or a trailer. */
    private static void shortLengths(Catalogue catalogue, QpType type, WrOpcode opcode) {
        ScenarioBuilder builder = ScenarioBuilder.connected(type);
        for (int first = 1; first <= 32; first += 4) {
            builder.when(opcode == WrOpcode.SEND, chain(Collections.nCopies(4, recv(B))))
                    .then(chain(IntStream.range(first, first + 4)
                            .mapToObj(length -> send(A, opcode).sized(Keys.LENGTH, length))
                            .toList()))
                    .poll("a.send", "b.recv");
        }
        catalogue.add(
                Catalogue.id("data", type, opcode, "short-lengths"),
                type + " " + opcode + " of each length from 1 to 32 bytes",
                builder);
    }

    private static void longestReceive(Catalogue catalogue, QpType type) {
        Step receive = recv(B).sized(Keys.LENGTH, 3000);
        Step message = send(A).sized(Keys.LENGTH, type.isDatagram() ? 200 : 2500);
        catalogue.add(
                Catalogue.id("data", type, "receive-of-2-gib"),
                "Short messages into receives of 2^31 - 1 and of 2^31 bytes",
                ScenarioBuilder.of(qp(A, type), peer(type).with(Keys.MAX_RECV_SGE, 30))
                        .connect()
                        .then(
                                receive.with(Keys.PADDED_TO, (1L << 31) - 1),
                                receive.with(Keys.PADDED_TO, 1L << 31),
                                times(2, message)));
    }
}
