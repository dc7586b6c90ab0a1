package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.SRQ;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.size;
import static io.qpkit.internal.kit.suite.Steps.srqRecv;
import static io.qpkit.internal.kit.suite.Steps.stream;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.unsignaled;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;

/** Rings that have gone round many times, and what has to work at each place in a ring. */
final class WrapCases {
    static final Size QUEUE = size(Size.Base.MAX_WR, 0);
    static final Step SHARING = Step.of(Verb.CREATE_SRQ, SRQ).with(Keys.PD, "b.pd");

    /** More places than a ring has that was asked for four entries, and has been rounded up once. */
    private static final int PLACES = 9;

    private WrapCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            for (int depth : type == QpType.RC ? List.of(1, 2, 3, 4, 7, 8) : List.of(3, 4)) {
                // A list that is shorter than the ring starts at another place each time.
                Step stream = stream(laps(type, depth) * (depth + 1), Math.max(1, depth - 1))
                        .with(Keys.SIGNALED, depth % 4 != 3);
                catalogue.add(
                        Catalogue.id("wrap", type, "laps", "depth-" + depth),
                        "Queues and CQs of " + depth + " keep their order and their size through " + laps(type, depth)
                                + " laps",
                        flushFull(sized(type, depth, 2 * depth + 2).then(stream), type));
            }
            eachPlace(catalogue, type);
            staleEntries(catalogue, type);
        }
        for (QpType type : List.of(QpType.RC, QpType.UD)) {
            shared(catalogue, type);
        }
        catalogue.add(
                "wrap/rc/resent",
                "A list is sent again from each place in the ring, and has all its RNR retries each time",
                queues(QpType.RC, 4, 16)
                        .then(up(A).with(QpField.RNR_RETRY, 6), up(B).with(QpField.MIN_RNR_TIMER, 24))
                        .repeat(
                                PLACES,
                                (builder, place) -> builder.then(
                                                up(A),
                                                chain(send(A), unsignaled(send(A, WrOpcode.RDMA_WRITE)), send(A)))
                                        .settle()
                                        .then(chain(recv(B), recv(B)))
                                        .poll("a.send", "b.recv")));
        Step full = stream(40, 1).with(Keys.LIST, QUEUE);
        for (WrOpcode opcode : DataCases.opcodes(QpType.RC)) {
            Step stream = stream(100, 3).with(Keys.OPCODE, opcode);
            catalogue.add(
                    Catalogue.id("wrap/rc/long-entries", opcode),
                    "Entries of " + opcode + " that take several slots lie across the end of the ring",
                    ScenarioBuilder.of(
                                    qp(A, QpType.RC).with(Keys.MAX_SEND_WR, 5).with(Keys.MAX_INLINE_DATA, 64),
                                    qp(B, QpType.RC).with(Keys.MAX_RECV_WR, 64))
                            .connect()
                            .then(full.with(Keys.OPCODE, opcode), stream.sized(Keys.LENGTH, 2500))
                            .when(
                                    opcode != WrOpcode.RDMA_READ,
                                    stream.sized(Keys.SGES, 2),
                                    stream.with(Keys.INLINE, true)
                                            .with(Keys.LENGTH, size(Size.Base.MAX_INLINE_DATA, 0))));
        }
    }

    /** A guest takes seconds for more laps than one byte counts, so only one ring of each kind gets them. */
    private static int laps(QpType type, int depth) {
        return type == QpType.RC && depth == 4 ? 260 : 33;
    }

    /** Fills {@code b}'s receive queue and {@code a}'s send queue, offers each one more, and flushes them. */
    static ScenarioBuilder flushFull(ScenarioBuilder builder, QpType type) {
        return builder.then(recv(B).with(Keys.COUNT, QUEUE), recv(B), modify(B, QpState.ERR))
                .poll("b.recv")
                .when(type != QpType.RC, bring(A, QpState.SQD))
                .then(send(A).with(Keys.COUNT, QUEUE), send(A), modify(A, QpState.ERR))
                .poll("a.send");
    }

    private static void eachPlace(Catalogue catalogue, QpType type) {
        String prefix = Catalogue.id("wrap", type);
        Step three = chain(unsignaled(send(A)), send(A), send(A));
        Step receives = chain(recv(B), recv(B), recv(B));
        // RC holds its sends back for want of a receive; the others need SQD.
        Step[] held = type == QpType.RC ? new Step[] {three} : new Step[] {bring(A, QpState.SQD), three};
        catalogue.add(
                prefix + "/flush",
                "A flush at each place in the rings",
                sized(type, 4, 16)
                        .repeat(
                                PLACES,
                                (builder, place) -> builder.then(stream(place, 3))
                                        .then(held)
                                        .then(modify(A, QpState.ERR))
                                        .poll("a.send")
                                        .settle()
                                        .then(receives, modify(B, QpState.ERR))
                                        .poll("b.recv")
                                        .resetBoth()
                                        .reconnect()));
        catalogue.add(
                prefix + "/reset",
                "A reset with receives and unsignaled sends at each place in the rings",
                sized(type, 4, 16)
                        .repeat(
                                PLACES,
                                (builder, place) -> builder.then(stream(place + 1, 3), receives)
                                        .then(unsignaled(send(A)))
                                        .poll("b.recv")
                                        .settle()
                                        .resetBoth()
                                        .reconnect())
                        .then(stream(8, 4)));
        catalogue.add(
                prefix + "/drain",
                "Sends wait in SQD at each place in the ring",
                sized(type, 4, 16)
                        .repeat(
                                PLACES,
                                (builder, place) -> builder.then(receives, bring(A, QpState.SQD))
                                        .events()
                                        .then(chain(unsignaled(send(A)), send(A)))
                                        .poll("b.recv")
                                        .then(up(A), send(A))
                                        .poll("a.send", "b.recv")));
        catalogue.add(
                prefix + "/drain-idle",
                "An idle QP whose ring has wrapped is drained at once, and goes back to RTS",
                sized(type, 1, 16)
                        .then(stream(PLACES, 1), bring(A, QpState.SQD), up(A))
                        .transfer(A, B));
        catalogue.add(
                prefix + "/posted-late",
                "Lists that are posted in ERR go round the rings",
                sized(type, 4, 16)
                        .then(modify(A, QpState.ERR), modify(B, QpState.ERR))
                        .repeat(PLACES, (builder, place) -> builder.then(three).poll("a.send"))
                        .then(receives)
                        .poll("b.recv")
                        .then(receives));
        catalogue.add(
                prefix + "/full",
                "A receive queue is full at each place in its ring",
                sized(type, 3, 16)
                        .then(recv(B).with(Keys.COUNT, QUEUE))
                        .repeat(
                                PLACES,
                                (builder, place) -> builder.then(recv(B), send(A))
                                        .poll("a.send", "b.recv")
                                        .then(recv(B))));
        catalogue.add(
                prefix + "/cq-full",
                "A CQ that has wrapped holds as many completions as it was given",
                ScenarioBuilder.of()
                        .then(
                                Step.of(Verb.CREATE_CQ, "b.recv").with(Keys.CQE, 5),
                                qp(A, type),
                                qp(B, type).with(Keys.MAX_RECV_WR, 128))
                        .connect()
                        .then(stream(202, 5), recv(B).with(Keys.COUNT, size(Size.Base.CQE, 0)), modify(B, QpState.ERR))
                        .settle()
                        .events());
        // A provider that cleans a CQ moves the entries that stay, and each has a bit that says which lap it is of.
        catalogue.add(
                prefix + "/cq-cleaned",
                "A reset leaves another QP's completions at each place in their CQ",
                ScenarioBuilder.of()
                        .then(
                                Step.of(Verb.CREATE_CQ, "cq").with(Keys.CQE, 7),
                                qp(A, type).with(Keys.RECV_CQ, "cq"),
                                qp(B, type).with(Keys.RECV_CQ, "cq"))
                        .repeat(
                                PLACES,
                                (builder, place) -> builder.reconnect()
                                        .then(times(2, recv(B)), recv(A), send(A))
                                        .poll("a.send")
                                        .then(send(B))
                                        .poll("b.send")
                                        .then(send(A))
                                        .poll("a.send")
                                        .settle()
                                        .then(modify(A, QpState.RESET))
                                        .poll("cq")
                                        .then(modify(B, QpState.RESET))
                                        .settle()));
    }

    /** What a slot held a lap ago must not show through a shorter request. */
    private static void staleEntries(Catalogue catalogue, QpType type) {
        for (boolean shared : List.of(false, true)) {
            Step receiver =
                    shared ? qp(B, type).with(Keys.SRQ, SRQ) : qp(B, type).with(Keys.MAX_RECV_WR, 4);
            catalogue.add(
                    Catalogue.id("wrap", type, shared ? "srq/stale-entry" : "stale-entry"),
                    "A receive of one entry does not go on into the second that its slot once had",
                    ScenarioBuilder.of()
                            .when(shared, SHARING.with(Keys.MAX_WR, 4))
                            .then(qp(A, type), receiver)
                            .connect()
                            .then(stream(33, 3).sized(Keys.SGES, 2).sized(Keys.LENGTH, 128))
                            .then(
                                    (shared ? srqRecv() : recv(B)).sized(Keys.LENGTH, 48),
                                    send(A).sized(Keys.LENGTH, 56)));
        }
    }

    /** A connected pair whose {@code b} has an SRQ. */
    static ScenarioBuilder withSrq(QpType type, int depth) {
        return ScenarioBuilder.of()
                .then(SHARING.with(Keys.MAX_WR, depth), qp(A, type), qp(B, type).with(Keys.SRQ, SRQ))
                .connect();
    }

    private static void shared(Catalogue catalogue, QpType type) {
        String prefix = Catalogue.id("wrap", type, "srq");
        for (int depth : List.of(3, 4)) {
            catalogue.add(
                    prefix + "/depth-" + depth,
                    "An SRQ of " + depth + " keeps its order and its size through " + laps(type, depth) + " laps",
                    withSrq(type, depth)
                            .then(stream(laps(type, depth) * (depth + 1), depth - 1))
                            .then(srqRecv().with(Keys.COUNT, QUEUE), srqRecv(), times(depth, send(A))));
        }
        Step change = Step.of(Verb.MODIFY_SRQ, SRQ);
        catalogue.add(
                prefix + "/limit",
                "An SRQ's limit is reached at each place in its ring",
                withSrq(type, 4)
                        .repeat(
                                PLACES,
                                (builder, place) -> builder.then(
                                                times(3, srqRecv()), change.sized(Keys.SRQ_LIMIT, 2), send(A))
                                        .poll("a.send", "b.recv")
                                        .events()
                                        .then(times(2, send(A)))
                                        .poll("a.send", "b.recv")
                                        .events()));
        catalogue.add(
                prefix + "/high-limit",
                "An SRQ's limit is reached on lap after lap, while its receives lie across the end of the ring",
                withSrq(type, 5)
                        .then(stream(100, 4), times(4, srqRecv()))
                        .repeat(
                                PLACES,
                                (builder, place) -> builder.then(change.sized(Keys.SRQ_LIMIT, 4), send(A))
                                        .poll("a.send", "b.recv")
                                        .events()
                                        .then(srqRecv())));
        for (int before = 5; before < 8; before++) {
            catalogue.add(
                    prefix + "/resized-after-" + before,
                    "An SRQ grows while its receives lie across the end of its ring",
                    withSrq(type, 4)
                            .then(stream(before, 3), times(4, srqRecv()), change.with(Keys.MAX_WR, 20))
                            .then(times(6, srqRecv()), times(5, send(A)))
                            .poll("a.send", "b.recv")
                            .then(times(5, send(A)))
                            .poll("a.send", "b.recv")
                            .then(stream(70, 5)));
        }
        // A provider keeps an SRQ's free slots in a list, which completions on two CQs put out of order.
        catalogue.add(
                prefix + "/freed-out-of-order",
                "An SRQ's slots are used again after they were freed out of order",
                withSrq(type, 4)
                        .then(qp("c", type), qp("d", type).with(Keys.SRQ, SRQ).with(Keys.PD, "b.pd"), up("c"), up("d"))
                        .repeat(
                                PLACES,
                                (builder, place) -> builder.then(chain(srqRecv(), srqRecv(), srqRecv()), send(A))
                                        .poll("a.send")
                                        .settle()
                                        .then(times(2, send("c")))
                                        .poll("c.send", "d.recv", "b.recv"))
                        .then(srqRecv().with(Keys.COUNT, QUEUE)));
    }

    private static ScenarioBuilder sized(QpType type, int depth, int cqe) {
        return queues(type, depth, cqe).connect();
    }

    private static ScenarioBuilder queues(QpType type, int depth, int cqe) {
        return ScenarioBuilder.of()
                .then(
                        Step.of(Verb.CREATE_CQ, "a.send").with(Keys.CQE, cqe),
                        Step.of(Verb.CREATE_CQ, "b.recv").with(Keys.CQE, cqe),
                        qp(A, type).with(Keys.MAX_SEND_WR, depth),
                        qp(B, type).with(Keys.MAX_RECV_WR, depth));
    }
}
