package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.peer;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.size;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.unsignaled;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.KeyChoice;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Each shape of request where it must be held, flushed or forgotten: drivers give many of them a path of their own. */
final class RequestShapeCases {
    private static final int INLINE_BYTES = 32;

    private RequestShapeCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            Supplier<ScenarioBuilder> connected =
                    () -> ScenarioBuilder.of(qp(A, type).with(Keys.MAX_INLINE_DATA, INLINE_BYTES), peer(type))
                            .connect();
            // RC holds its sends back for want of a receive; the others need SQD.
            Step hold = type == QpType.RC ? send(A) : bring(A, QpState.SQD);
            sends(type).forEach((shape, request) -> {
                catalogue.add(
                        Catalogue.id("flush", type, "shape", shape + "-outstanding"),
                        "Outstanding sends are flushed once each: " + shape,
                        connected.get().then(hold, unsignaled(request), request, modify(A, QpState.ERR)));
                catalogue.add(
                        Catalogue.id("flush", type, "shape", shape + "-posted-late"),
                        "Sends posted in ERR are flushed once each: " + shape,
                        connected
                                .get()
                                .then(modify(A, QpState.ERR), request)
                                .poll("a.send")
                                .then(unsignaled(request)));
                catalogue.add(
                        Catalogue.id("sqd", type, "shape", shape),
                        "A send waits in SQD and runs in RTS: " + shape,
                        connected
                                .get()
                                .then(recv(B).sized(Keys.LENGTH, 3000), bring(A, QpState.SQD), request)
                                .settle()
                                .poll("a.send", "b.recv")
                                .checkMemory()
                                .then(up(A)));
            });
            Step[] receives = {
                recv(A).sized(Keys.LENGTH, 0),
                recv(A).sized(Keys.SGES, 2),
                recv(A).with(Keys.WR_ID, 0L),
                recv(A).with(Keys.LKEY, KeyChoice.BAD)
            };
            catalogue.add(
                    Catalogue.id("flush", type, "shape", "receives"),
                    "Receives of any shape are flushed, before ERR and in it",
                    connected
                            .get()
                            .then(receives)
                            .then(modify(A, QpState.ERR))
                            .poll("a.recv")
                            .then(receives));
            catalogue.add(
                    Catalogue.id("flush", type, "shape", "one-wr-id"),
                    "Requests that share a wr_id are flushed once each",
                    connected
                            .get()
                            .then(
                                    hold,
                                    thrice(send(A).with(Keys.WR_ID, 7L)),
                                    thrice(recv(A).with(Keys.WR_ID, 7L)),
                                    modify(A, QpState.ERR)));
            histories(catalogue, type, hold);
        }
    }

    /** Queues that are deep, have wrapped, or have been flushed before. */
    private static void histories(Catalogue catalogue, QpType type, Step hold) {
        catalogue.add(
                Catalogue.id("flush", type, "history", "deep"),
                "A flush of more requests than one byte counts",
                ScenarioBuilder.of()
                        .then(
                                Step.of(Verb.CREATE_CQ, "cq").with(Keys.CQE, 1024),
                                qp(A, type)
                                        .with(Keys.MAX_SEND_WR, 300)
                                        .with(Keys.MAX_RECV_WR, 300)
                                        .with(Keys.SEND_CQ, "cq")
                                        .with(Keys.RECV_CQ, "cq"),
                                peer(type))
                        .connect()
                        .then(
                                times(260, recv(A).sized(Keys.LENGTH, 0)),
                                bring(A, QpState.SQD),
                                times(260, send(A).sized(Keys.LENGTH, 0)),
                                modify(A, QpState.ERR)));
        ScenarioBuilder wrapped = ScenarioBuilder.of(
                        qp(A, type).with(Keys.MAX_SEND_WR, 4).with(Keys.MAX_RECV_WR, 4), peer(type))
                .connect();
        for (int round = 0; round < 7; round++) {
            wrapped.transfer(A, B).transfer(B, A);
        }
        catalogue.add(
                Catalogue.id("flush", type, "history", "wrapped"),
                "A flush of requests that lie across the end of their ring",
                wrapped.then(times(3, recv(A)), hold, times(3, send(A)), modify(A, QpState.ERR)));
        ScenarioBuilder lives = ScenarioBuilder.connected(type);
        for (int life = 0; life < 3; life++) {
            lives.transfer(A, B)
                    .then(times(2, recv(A)), hold, unsignaled(send(A)), modify(A, QpState.ERR))
                    .poll("a.send", "a.recv")
                    .then(send(A), recv(A))
                    .poll("a.send", "a.recv")
                    .resetBoth()
                    .connect();
        }
        catalogue.add(
                Catalogue.id("flush", type, "history", "three-lives"), "A QP is flushed in each of its lives", lives);
    }

    private static Map<String, Step> sends(QpType type) {
        Map<String, Step> shapes = new LinkedHashMap<>();
        DataCases.opcodes(type).stream().skip(1).forEach(opcode -> shapes.put(opcode.name(), send(A, opcode)));
        if (type == QpType.RC) {
            FailingRequest.ATOMICS.forEach(opcode -> shapes.put(opcode.name(), send(A, opcode)));
            shapes.put("fenced", send(A).with(Keys.FENCE, true));
        }
        shapes.put("inline", send(A).with(Keys.INLINE, true).with(Keys.LENGTH, size(Size.Base.MAX_INLINE_DATA, 0)));

        shapes.put("solicited", send(A).with(Keys.SOLICITED, true));
        shapes.put("empty", send(A).sized(Keys.LENGTH, 0));
        shapes.put("two-entries", send(A).sized(Keys.SGES, 2));
        if (!type.isDatagram()) {
            shapes.put("long", send(A).sized(Keys.LENGTH, 3000));
        }
        return shapes;
    }

    private static Step thrice(Step request) {
        return chain(request, request, request);
    }
}
