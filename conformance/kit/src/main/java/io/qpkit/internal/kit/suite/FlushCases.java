package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.destroy;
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
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.Operation;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.Locale;

/** The flush matrix: type, state, queue, signaling, depth and the cause that ends the requests. */
final class FlushCases {
    private static final int QUEUE = 5;

    private enum Load {
        RECEIVE,
        SIGNALED_SEND,
        UNSIGNALED_SEND,
        MIXED_SEND
    }

    private enum Depth {
        ONE(""),
        THREE("-x3"),
        FULL("-full");

        private final String suffix;

        Depth(String suffix) {
            this.suffix = suffix;
        }
    }

    private enum Cause {
        MODIFY("a modify to ERR"),
        RESET("a reset"),
        DESTROY("a destroy"),
        LOCAL_FAULT("a send with a bad lkey"),
        REMOTE_FAULT("a write from the peer with a bad rkey");

        private final String words;

        Cause(String words) {
            this.words = words;
        }
    }

    private FlushCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : Catalogue.WITH_DATA_PATH) {
            for (QpState state : catalogue.graph().reachableStates(type)) {
                for (Load load : Load.values()) {
                    for (Depth depth : Depth.values()) {
                        for (Cause cause : Cause.values()) {
                            if (isPossible(catalogue.rules(), type, state, load, depth, cause)) {
                                add(catalogue, type, state, load, depth, cause);
                            }
                        }
                    }
                }
                if (state != QpState.RESET) {
                    catalogue.add(
                            Catalogue.id("flush", type, "err", "posted-after-modify-from-" + state),
                            "Posts in ERR after a modify from " + state,
                            postLate(ScenarioBuilder.pair(type).then(bring(A, state), modify(A, QpState.ERR)), A));
                }
            }
            catalogue.add(
                    Catalogue.id("flush", type, "err", "entered-twice"),
                    "A second modify to ERR flushes nothing again",
                    ScenarioBuilder.connected(type)
                            .then(times(2, recv(A)), modify(A, QpState.ERR))
                            .poll("a.recv")
                            .then(modify(A, QpState.ERR)));
            catalogue.add(
                    Catalogue.id("flush", type, "rts", "after-traffic"),
                    "Only what is still outstanding is flushed",
                    ScenarioBuilder.connected(type)
                            .then(times(3, recv(B)), unsignaled(send(A)), send(A))
                            .poll("a.send", "b.recv")
                            .then(modify(A, QpState.ERR), modify(B, QpState.ERR)));
            catalogue.add(
                    Catalogue.id("flush", type, "rts", "both-queues-on-one-cq"),
                    "Sends and receives are flushed into one CQ",
                    ScenarioBuilder.of(qp(A, type).with(Keys.SEND_CQ, "cq").with(Keys.RECV_CQ, "cq"), peer(type))
                            .connect()
                            .when(type != QpType.RC, bring(A, QpState.SQD))
                            .then(times(2, recv(A)), times(2, send(A)), modify(A, QpState.ERR)));
            catalogue.add(
                    Catalogue.id("flush", type, "rts", "peer-untouched"),
                    "A flush leaves the peer's queues alone",
                    ScenarioBuilder.connected(type).then(recv(A), recv(B), modify(A, QpState.ERR)));
        }
    }

    /** Posts one at a time and polls in between, so that no later post can prompt a flush that was lost. */
    static ScenarioBuilder postLate(ScenarioBuilder builder, String qp) {
        return builder.then(send(qp))
                .poll(qp + ".send")
                .then(recv(qp))
                .poll(qp + ".recv")
                .then(unsignaled(send(qp)))
                .poll(qp + ".send")
                .then(chain(recv(qp), recv(qp)))
                .poll(qp + ".recv");
    }

    private static boolean isPossible(RuleBook rules, QpType type, QpState state, Load load, Depth depth, Cause cause) {
        boolean receives = load == Load.RECEIVE;
        boolean holds = rules.allows(state, receives ? Operation.POST_RECV : Operation.POST_SEND)
                && !rules.allows(state, receives ? Operation.FLUSH_RECV : Operation.FLUSH_SEND);
        return holds
                && !(load == Load.MIXED_SEND && depth == Depth.ONE)
                && switch (cause) {
                    case MODIFY, RESET, DESTROY -> true;
                    case LOCAL_FAULT -> rules.allows(state, Operation.FINISH_SEND) && (receives || depth != Depth.FULL);
                    case REMOTE_FAULT -> type == QpType.RC && rules.allows(state, Operation.PROCESS_RECV);
                };
    }

    /** In RTS, an RC QP holds its sends for want of a receive; the others' sends race with the cause. */
    private static void add(Catalogue catalogue, QpType type, QpState state, Load load, Depth depth, Cause cause) {
        ScenarioBuilder builder = ScenarioBuilder.of(
                        qp(A, type).with(Keys.MAX_SEND_WR, QUEUE).with(Keys.MAX_RECV_WR, QUEUE), peer(type))
                .then(up(B), bring(A, state));
        // Every send that races multiplies what the model must consider, so these fill only what was asked for.
        boolean racing = type != QpType.RC && state == QpState.RTS && load != Load.RECEIVE;
        List<Step> posts = posts(load, depth, racing ? Size.of(QUEUE - 2) : size(Size.Base.MAX_WR, -2));
        Step badLkey = send(A).with(Keys.LKEY, KeyChoice.BAD);
        switch (cause) {
            case MODIFY ->
                builder.then(posts).then(modify(A, QpState.ERR)).poll(load == Load.RECEIVE ? "a.recv" : "a.send");
            case RESET ->
                builder.then(posts).resetBoth().poll("a.send", "a.recv").reuse();
            case DESTROY -> builder.then(posts).then(destroy(A));
            case REMOTE_FAULT ->
                builder.then(posts).then(send(B, WrOpcode.RDMA_WRITE).with(Keys.RKEY, KeyChoice.BAD));
            case LOCAL_FAULT ->
                builder.then(
                                load == Load.RECEIVE
                                        ? Seq.append(posts, badLkey)
                                        : List.of(chain(Seq.concat(List.of(badLkey), posts))))
                        .when(state == QpState.SQD, modify(A, QpState.RTS))
                        .poll("a.send", "a.recv")
                        .query(A)
                        .then(modify(A, QpState.ERR));
        }
        String what = load.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        catalogue.add(
                Catalogue.id("flush", type, state, load + depth.suffix + (cause == Cause.MODIFY ? "" : "-by-" + cause)),
                type + " in " + state + " with "
                        + (depth == Depth.ONE
                                ? "one " + what
                                : (depth == Depth.THREE ? "three " : "a queue full of ") + what + "s")
                        + " meets " + cause.words,
                builder);
    }

    private static List<Step> posts(Load load, Depth depth, Size rest) {
        Step last =
                switch (load) {
                    case RECEIVE -> recv(A);
                    case SIGNALED_SEND -> send(A);
                    case UNSIGNALED_SEND, MIXED_SEND -> unsignaled(send(A));
                };
        Step middle = load == Load.MIXED_SEND ? send(A) : last;
        return switch (depth) {
            case ONE -> List.of(last);
            case THREE -> List.of(last, middle, last);
            case FULL -> List.of(last, middle, last.with(Keys.COUNT, rest));
        };
    }
}
