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
import static io.qpkit.internal.kit.suite.Steps.srqRecv;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.unsignaled;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Posts that are refused: full queues, long lists, and chains. */
final class PostCases {
    private static final Size TOO_MANY_SGES = size(Size.Base.MAX_SGE, 1);
    private static final Size QUEUE = size(Size.Base.MAX_WR, 0);

    private PostCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : Catalogue.WITH_DATA_PATH) {
            String prefix = Catalogue.id("post", type);
            Step badSend = send(A).with(Keys.SGES, TOO_MANY_SGES);
            Step badRecv = recv(B).with(Keys.SGES, TOO_MANY_SGES);
            catalogue.add(
                    prefix + "/send-too-many-sges",
                    "A gather list that is too long",
                    ScenarioBuilder.connected(type).then(badSend).transfer(A, B));
            catalogue.add(
                    prefix + "/recv-too-many-sges",
                    "A scatter list that is too long",
                    ScenarioBuilder.connected(type).then(badRecv).transfer(A, B));
            catalogue.add(
                    prefix + "/most-sges",
                    "Lists as long as the queues were given",
                    ScenarioBuilder.connected(type)
                            .then(
                                    recv(B).with(Keys.SGES, size(Size.Base.MAX_SGE, 0)),
                                    send(A).with(Keys.SGES, size(Size.Base.MAX_SGE, 0))));
            catalogue.add(
                    prefix + "/inline-too-long",
                    "An inline send over max_inline_data",
                    ScenarioBuilder.of(qp(A, type).with(Keys.MAX_INLINE_DATA, 16), peer(type))
                            .connect()
                            .then(
                                    recv(B).sized(Keys.LENGTH, 4096),
                                    send(A).with(Keys.INLINE, true)
                                            .with(Keys.LENGTH, size(Size.Base.MAX_INLINE_DATA, 1))));
            for (int bad = 0; bad < 3; bad++) {
                catalogue.add(
                        prefix + "/send-chain-bad-" + bad,
                        "Request " + bad + " of three sends is refused",
                        ScenarioBuilder.connected(type).then(times(3, recv(B)), three(send(A), badSend, bad)));
                catalogue.add(
                        prefix + "/recv-chain-bad-" + bad,
                        "Request " + bad + " of three receives is refused",
                        ScenarioBuilder.connected(type).then(three(recv(B), badRecv, bad), modify(B, QpState.ERR)));
            }
            catalogue.add(
                    prefix + "/chains",
                    "Chains of sends and of receives",
                    ScenarioBuilder.connected(type)
                            .then(chain(recv(B), recv(B), recv(B)), chain(send(A), send(A), send(A))));
            refusedChains(catalogue, prefix, type);
            fullQueues(catalogue, prefix, type);
            tooEarly(catalogue, prefix, type);
        }
    }

    /** What stands before the refused request runs, with no later post to wake the device. */
    private static void refusedChains(Catalogue catalogue, String prefix, QpType type) {
        int tooMany = 12;
        catalogue.add(
                prefix + "/send-chain-overflows",
                "A chain that is longer than the send queue of an idle QP",
                ScenarioBuilder.of(qp(A, type).with(Keys.MAX_SEND_WR, 2), peer(type))
                        .connect()
                        .then(times(tooMany, recv(B)), chain(Collections.nCopies(tooMany, send(A)))));
        Step sends = chain(send(A), unsignaled(send(A)), send(A).with(Keys.SGES, TOO_MANY_SGES), send(A));
        Step receives = three(recv(A), recv(A).with(Keys.SGES, TOO_MANY_SGES), 2);
        catalogue.add(
                prefix + "/refused-behind-unsignaled",
                "The send before a refused one stays unsignaled",
                ScenarioBuilder.connected(type).then(times(3, recv(B)), sends));
        for (Step post : List.of(sends, receives)) {
            catalogue.add(
                    prefix + (post.verb() == Verb.POST_SEND ? "/send" : "/recv") + "-chain-refused-in-err",
                    "What stands before a refused request is flushed in ERR",
                    ScenarioBuilder.connected(type).then(modify(A, QpState.ERR), post));
        }
        if (type == QpType.RC || type == QpType.UD) {
            for (int bad = 0; bad < 3; bad++) {
                catalogue.add(
                        prefix + "/srq-chain-bad-" + bad,
                        "Request " + bad + " of three receives for an SRQ is refused",
                        WrapCases.withSrq(type, 3)
                                .then(three(srqRecv(), srqRecv().with(Keys.SGES, TOO_MANY_SGES), bad))
                                .then(srqRecv(), times(bad + 1, send(A))));
            }
            catalogue.add(
                    prefix + "/srq-chain-overflows",
                    "A chain that is longer than its SRQ",
                    WrapCases.withSrq(type, 3)
                            .then(chain(Collections.nCopies(tooMany, srqRecv())), times(tooMany, send(A))));
        }
    }

    private static void tooEarly(Catalogue catalogue, String prefix, QpType type) {
        for (QpState state : List.of(QpState.RESET, QpState.INIT, QpState.RTR)) {
            catalogue.add(
                    Catalogue.id(prefix, "too-early-in-" + state),
                    "A send that was refused in " + state + " does not run with a later one",
                    ScenarioBuilder.pair(type)
                            .then(up(B), times(2, recv(B)), bring(A, state), send(A), up(A), send(A))
                            .poll("a.send"));
        }
        catalogue.add(
                prefix + "/received-in-reset",
                "A receive that was posted in RESET does not outlive another reset",
                ScenarioBuilder.pair(type)
                        .then(recv(A), modify(A, QpState.RESET))
                        .connect()
                        .transfer(B, A));
    }

    private static void fullQueues(Catalogue catalogue, String prefix, QpType type) {
        Supplier<ScenarioBuilder> small = () -> ScenarioBuilder.of(
                        qp(A, type).with(Keys.MAX_SEND_WR, 3), peer(type).with(Keys.MAX_RECV_WR, 3))
                .connect();
        // RC holds its sends back for want of a receive; the others need SQD.
        Supplier<ScenarioBuilder> held = () -> small.get().when(type != QpType.RC, bring(A, QpState.SQD));
        catalogue.add(
                prefix + "/send-queue-full",
                "One send more than the queue holds",
                held.get().then(send(A).with(Keys.COUNT, QUEUE), send(A), modify(A, QpState.ERR)));
        catalogue.add(
                prefix + "/send-chain-fills-queue",
                "A chain that outgrows the send queue",
                held.get()
                        .then(
                                send(A).with(Keys.COUNT, size(Size.Base.MAX_WR, -1)),
                                chain(send(A), send(A), send(A)),
                                modify(A, QpState.ERR)));
        catalogue.add(
                prefix + "/recv-queue-full",
                "One receive more than the queue holds, and one after a message",
                small.get()
                        .then(recv(B).with(Keys.COUNT, QUEUE), recv(B), send(A))
                        .poll("a.send", "b.recv")
                        .then(recv(B), modify(B, QpState.ERR)));
        catalogue.add(
                prefix + "/recv-queue-of-4-full",
                "One receive more than a queue holds whose size was asked for as a power of two",
                ScenarioBuilder.of(qp(A, type).with(Keys.MAX_RECV_WR, 4))
                        .then(
                                bring(A, QpState.INIT),
                                recv(A).with(Keys.COUNT, QUEUE),
                                recv(A),
                                modify(A, QpState.ERR)));
        catalogue.add(
                prefix + "/recv-chain-fills-queue",
                "A chain that outgrows the receive queue",
                small.get()
                        .then(
                                recv(B).with(Keys.COUNT, size(Size.Base.MAX_WR, -1)),
                                chain(recv(B), recv(B), recv(B)),
                                modify(B, QpState.ERR)));
        ScenarioBuilder wrapping = small.get();
        for (int round = 0; round < 10; round++) {
            wrapping.then(times(2, recv(B)), chain(unsignaled(send(A)), send(A)))
                    .poll("a.send", "b.recv");
        }
        catalogue.add(prefix + "/queues-wrap", "Many times as many requests as the queues hold", wrapping);
        catalogue.add(
                prefix + "/deeper-after-use",
                "A send queue that has held two requests then holds seven",
                ScenarioBuilder.connected(type)
                        .then(times(2, recv(B)), chain(send(A), send(A)))
                        .poll("a.send", "b.recv")
                        .when(type != QpType.RC, bring(A, QpState.SQD))
                        .then(times(7, send(A)), modify(A, QpState.ERR)));
        catalogue.add(
                prefix + "/recv-queue-unpolled",
                "A receive for a queue that is full of completions which nobody has polled",
                small.get()
                        .then(recv(B).with(Keys.COUNT, QUEUE), send(A))
                        .poll("a.send")
                        .settle()
                        .then(recv(B)));
        if (type == QpType.RC) {
            catalogue.add(
                    prefix + "/send-queue-unpolled",
                    "A send for a queue that is full of completions which nobody has polled",
                    small.get()
                            .then(send(A, WrOpcode.RDMA_WRITE).with(Keys.COUNT, QUEUE))
                            .settle()
                            .then(send(A, WrOpcode.RDMA_WRITE)));
        }
        catalogue.add(
                prefix + "/send-full-and-too-many-sges",
                "A gather list that is too long, for a queue that is full",
                held.get()
                        .then(
                                send(A).with(Keys.COUNT, QUEUE),
                                send(A).with(Keys.SGES, TOO_MANY_SGES),
                                modify(A, QpState.ERR)));
        catalogue.add(
                prefix + "/recv-full-and-too-many-sges",
                "A scatter list that is too long, for a queue that is full",
                small.get().then(recv(B).with(Keys.COUNT, QUEUE), recv(B).with(Keys.SGES, TOO_MANY_SGES)));
        catalogue.add(
                prefix + "/full-again-after-reset",
                "A reset frees every entry of both queues",
                held.get()
                        .then(send(A).with(Keys.COUNT, QUEUE), modify(A, QpState.RESET))
                        .settle()
                        .then(recv(B).with(Keys.COUNT, QUEUE))
                        .resetBoth()
                        .reconnect()
                        .then(recv(B).with(Keys.COUNT, QUEUE), times(3, send(A))));
    }

    private static Step three(Step good, Step bad, int position) {
        return chain(IntStream.range(0, 3)
                .mapToObj(at -> at == position ? bad : good)
                .toList());
    }
}
