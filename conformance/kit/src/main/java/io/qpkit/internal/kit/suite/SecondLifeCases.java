package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.SRQ;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.impatient;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.pause;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.region;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.size;
import static io.qpkit.internal.kit.suite.Steps.srqRecv;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.unsignaled;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.KeyChoice;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** After RESET a QP has all that its creation fixed, and nothing that its first life set or used up. */
final class SecondLifeCases {
    private static final Step WRITE = send(A, WrOpcode.RDMA_WRITE);
    private static final Step READ = send(A, WrOpcode.RDMA_READ);
    private static final int FIRST_PSN = 0x400000;

    private SecondLifeCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            String prefix = Catalogue.id("second-life", type);
            for (QpState state : catalogue.graph().reachableStates(type)) {
                kept(catalogue, prefix, type, state.name(), bring(A, state));
            }
            // RC holds its sends back for want of a peer; the others need SQD.
            Step holding = type == QpType.RC ? up(A).with(QpField.TIMEOUT, 0) : bring(A, QpState.SQD);
            kept(catalogue, prefix, type, "work", holding, chain(unsignaled(send(A)), send(A)), Step.of(Verb.SETTLE));
            anotherPeer(catalogue, prefix, type);
            events(catalogue, prefix, type);
        }
        for (QpType type : List.of(QpType.RC, QpType.UC)) {
            attributes(catalogue, Catalogue.id("second-life", type), type);
            halfMessages(catalogue, Catalogue.id("second-life", type), type);
            paths(catalogue, Catalogue.id("second-life", type), type);
        }
        catalogue.add(
                "second-life/ud/qkey",
                "Only the Q_Key of the second life opens a QP, and is the one that it sends",
                ScenarioBuilder.connected(QpType.UD)
                        .transfer(A, B)
                        .resetBoth()
                        .then(up(A).with(QpField.QKEY, 7), up(B).with(QpField.QKEY, 7), times(3, recv(B)))
                        .then(
                                send(A),
                                send(A).with(Keys.REMOTE_QKEY, 7L),
                                send(A).with(Keys.REMOTE_QKEY, 0x8000_0000L)));
        retries(catalogue);
        reads(catalogue);
    }

    private static void kept(Catalogue catalogue, String folder, QpType type, String state, Step... firstLife) {
        String prefix = Catalogue.id(folder, "from-" + state);
        Function<Step, ScenarioBuilder> again = creation -> ScenarioBuilder.of()
                .when(creation.has(Keys.SRQ), Step.of(Verb.CREATE_SRQ, SRQ).with(Keys.PD, "a.pd"))
                .then(creation, qp(B, type).with(Keys.MAX_RECV_WR, 64), region("r", A))
                .then(firstLife)
                .then(modify(A, QpState.RESET))
                .reconnect();
        for (boolean all : List.of(true, false)) {
            catalogue.add(
                    prefix + (all ? "/sig-all" : "/selective"),
                    "sq_sig_all=" + all + ", the PD and both CQs hold after a reset from " + state,
                    again.apply(qp(A, type).with(Keys.SQ_SIG_ALL, all))
                            .then(times(3, recv(B)), unsignaled(send(A)), send(A).with(Keys.MR, "r"))
                            .poll("a.send", "b.recv")
                            .then(recv(A).with(Keys.MR, "r").with(Keys.OFFSET, 256), send(B))
                            .poll("b.send", "a.recv")
                            .resetBoth()
                            .connect()
                            .then(recv(B), unsignaled(send(A))));
        }
        Size entries = size(Size.Base.MAX_SGE, 0);
        Size tooMany = size(Size.Base.MAX_SGE, 1);
        Step inline = send(A).with(Keys.INLINE, true);
        catalogue.add(
                prefix + "/entries",
                "The lengths of both lists and the inline limit hold after a reset from " + state,
                again.apply(qp(A, type)
                                .with(Keys.MAX_SEND_SGE, 3)
                                .with(Keys.MAX_RECV_SGE, 5)
                                .with(Keys.MAX_INLINE_DATA, 72))
                        .then(times(4, recv(B).sized(Keys.LENGTH, 1100)), send(A).with(Keys.SGES, entries))
                        .then(inline.with(Keys.LENGTH, size(Size.Base.MAX_INLINE_DATA, 0))
                                .with(Keys.LKEY, KeyChoice.BAD))
                        .poll("a.send", "b.recv")
                        .then(recv(A).with(Keys.SGES, entries), send(B).sized(Keys.LENGTH, 88))
                        .poll("b.send", "a.recv")
                        .then(recv(A).with(Keys.SGES, tooMany), send(A).with(Keys.SGES, tooMany))
                        .then(inline.with(Keys.LENGTH, size(Size.Base.MAX_INLINE_DATA, 1))));
        catalogue.add(
                prefix + "/depths",
                "Both queues hold as many requests, and no more, after a reset from " + state,
                again.apply(qp(A, type).with(Keys.MAX_SEND_WR, 5).with(Keys.MAX_RECV_WR, 9))
                        .then(recv(A).with(Keys.COUNT, WrapCases.QUEUE), recv(A))
                        .when(type != QpType.RC, bring(A, QpState.SQD))
                        .then(send(A).with(Keys.COUNT, WrapCases.QUEUE), send(A), modify(A, QpState.ERR)));
        if (type != QpType.UC) {
            catalogue.add(
                    prefix + "/srq",
                    "A QP takes from its SRQ after a reset from " + state,
                    again.apply(qp(A, type).with(Keys.SRQ, SRQ))
                            .then(times(2, srqRecv()), send(B))
                            .poll("b.send", "a.recv")
                            .then(modify(A, QpState.ERR)));
        }
    }

    private static void anotherPeer(Catalogue catalogue, String prefix, QpType type) {
        catalogue.add(
                prefix + "/another-peer",
                "A second life has nothing to do with the peer of the first",
                ScenarioBuilder.of(
                                qp(A, type).with(Keys.PEER, B),
                                qp(B, type),
                                qp("c", type).with(Keys.PEER, A))
                        .connect()
                        .transfer(A, B)
                        .transfer(B, A)
                        .then(recv(B), modify(A, QpState.RESET))
                        .settle()
                        .then(up(A).with(Keys.PEER, "c"), up("c"))
                        .transfer(A, "c")
                        .transfer("c", A));
        // Between two ends, this also changes the address and the route.
        List<WrOpcode> opcodes = type == QpType.RC
                ? Seq.concat(DataCases.opcodes(type), FailingRequest.ATOMICS)
                : DataCases.opcodes(type);
        for (WrOpcode opcode : opcodes) {
            catalogue.add(
                    Catalogue.id(prefix, "after-loopback", opcode),
                    "A QP that sent " + opcode
                            + " to itself in its first life sends and answers it to its peer in the second",
                    ScenarioBuilder.pair(type)
                            .then(up(A).with(Keys.PEER, A), recv(A), send(A, opcode))
                            .poll("a.send", "a.recv")
                            .then(modify(A, QpState.RESET))
                            .settle()
                            .then(up(A).with(Keys.PEER, B), up(B), recv(A), recv(B), send(A, opcode), send(B, opcode)));
        }
    }

    private static void events(Catalogue catalogue, String prefix, QpType type) {
        Step drain = modify(A, QpState.SQD).with(QpField.EN_SQD_ASYNC_NOTIFY, 1);
        catalogue.add(
                prefix + "/drained",
                "Each life has its own SQ_DRAINED, if it asks for one",
                ScenarioBuilder.connected(type)
                        .repeat(
                                2,
                                (builder, life) ->
                                        builder.then(drain).events().resetBoth().reuse())
                        .then(modify(A, QpState.SQD)));
        if (type != QpType.UC) {
            catalogue.add(
                    prefix + "/last-wqe",
                    "Each life has its own LAST_WQE_REACHED, and the SRQ keeps its receives",
                    ScenarioBuilder.of()
                            .then(WrapCases.SHARING, qp(A, type), qp(B, type).with(Keys.SRQ, SRQ), times(4, srqRecv()))
                            .repeat(
                                    3,
                                    (builder, life) -> builder.reconnect()
                                            .then(send(A))
                                            .poll("a.send", "b.recv")
                                            .then(modify(B, QpState.ERR))
                                            .events()
                                            .resetBoth())
                            .reconnect()
                            .then(send(B).with(Keys.LKEY, KeyChoice.BAD)));
        }
        catalogue.add(
                prefix + "/local-error",
                "Each life reports its own error with its own status",
                ScenarioBuilder.connected(type)
                        .repeat(
                                2,
                                (builder, life) -> builder.then(chain(send(A).with(Keys.LKEY, KeyChoice.BAD), send(A)))
                                        .poll("a.send")
                                        .resetBoth()
                                        .reuse()));
        if (type == QpType.RC) {
            catalogue.add(
                    prefix + "/remote-error",
                    "Each life of a responder refuses a bad rkey, and raises its own event",
                    ScenarioBuilder.connected(type)
                            .repeat(
                                    2,
                                    (builder, life) -> builder.then(WRITE.with(Keys.RKEY, KeyChoice.BAD))
                                            .poll("a.send")
                                            .events()
                                            .resetBoth()
                                            .reuse()));
            // The query shows that the drain has not ended. ERR is the way out for a device that refuses the reset.
            for (QpState end : List.of(QpState.ERR, QpState.RESET)) {
                catalogue.add(
                        prefix + (end == QpState.ERR ? "/draining" : "/reset-while-draining"),
                        "A drain that " + end + " cuts short neither holds the next life up nor raises its event there",
                        ScenarioBuilder.pair(type)
                                .then(up(A).with(QpField.TIMEOUT, 0), bring(B, QpState.INIT), WRITE)
                                .settle()
                                .then(drain)
                                .settle()
                                .query(A)
                                .then(modify(A, end))
                                .query(A)
                                .then(bring(A, QpState.ERR))
                                .poll("a.send")
                                .events()
                                .resetBoth()
                                .reuse()
                                .events()
                                .then(drain));
            }
        }
    }

    private static void attributes(Catalogue catalogue, String prefix, QpType type) {
        List<Step> remote =
                type == QpType.RC ? List.of(WRITE, READ, send(A, WrOpcode.ATOMIC_FETCH_AND_ADD)) : List.of(WRITE);
        for (Step request : remote) {
            catalogue.add(
                    Catalogue.id(prefix, "access", request.get(Keys.OPCODE, WrOpcode.SEND)),
                    "Each life has only its own access flags",
                    ScenarioBuilder.pair(type)
                            .then(up(A), up(B).with(QpField.QP_ACCESS_FLAGS, 0))
                            .resetBoth()
                            .connect()
                            .then(request)
                            .poll("a.send")
                            .checkMemory()
                            .resetBoth()
                            .then(up(A), up(B).with(QpField.QP_ACCESS_FLAGS, 0), request));
        }
        List<Mtu> mtus = List.of(Mtu.MTU_1024, Mtu.MTU_256, Mtu.MTU_1024);
        for (String reset : List.of(A, B)) {
            // The other end is new each time, so it does not make the same mistake.
            ScenarioBuilder builder = ScenarioBuilder.of(qp(reset, type));
            for (int life = 0; life < mtus.size(); life++) {
                String other = "q" + life;
                String from = reset.equals(A) ? A : other;
                String to = reset.equals(A) ? other : B;
                UnaryOperator<Step> set = withPath(mtus.get(life), FIRST_PSN - 1000 * life);
                builder.then(qp(other, type).with(Keys.PEER, reset))
                        .then(set.apply(up(reset).with(Keys.PEER, other)), set.apply(up(other)))
                        .then(recv(to).sized(Keys.LENGTH, 2500), send(from).sized(Keys.LENGTH, 2500))
                        .poll(from + ".send", to + ".recv")
                        .then(modify(reset, QpState.RESET))
                        .settle();
            }
            catalogue.add(
                    prefix + (reset.equals(A) ? "/requester" : "/responder") + "-path",
                    "Each life has its own path MTU, and PSNs that are behind those of the last",
                    builder);
        }
    }

    private static void paths(Catalogue catalogue, String prefix, QpType type) {
        catalogue.add(
                prefix + "/comm-est",
                "COMM_EST comes in a second life although the first had its messages in RTS, and not in a third that has",
                ScenarioBuilder.connected(type)
                        .transfer(A, B)
                        .resetBoth()
                        .then(up(A), bring(B, QpState.RTR))
                        .transfer(A, B)
                        .events()
                        .resetBoth()
                        .reuse());
        Function<String, Step> rearm =
                qp -> modify(qp, QpState.RTS).with(QpField.PATH_MIG_STATE, MigState.REARM.code());
        AttrMask withPath = AttrMask.of(Attr.STATE, Attr.ALT_PATH, Attr.PATH_MIG_STATE);
        Supplier<ScenarioBuilder> onceArmed = () -> ScenarioBuilder.connected(type)
                .needing(Feature.PATH_MIGRATION)
                .then(rearm.apply(A).with(Keys.MASK, withPath), rearm.apply(B).with(Keys.MASK, withPath))
                .transfer(A, B)
                .transfer(B, A)
                .resetBoth();
        catalogue.add(
                prefix + "/no-path-to-rearm",
                "A second life cannot rearm with the alternate path of the first",
                onceArmed.get().reconnect().then(rearm.apply(A)));
        if (type == QpType.RC) {
            catalogue.add(
                    prefix + "/no-fail-over",
                    "A second life does not fail over to the alternate path of the first",
                    onceArmed.get().then(impatient(up(A)), bring(B, QpState.INIT), send(A)));
            catalogue.add(
                    prefix + "/out-of-sequence",
                    "A responder that was waiting for a missing PSN takes the first request of its second life",
                    ScenarioBuilder.pair(type)
                            .then(impatient(up(A)).with(QpField.SQ_PSN, FIRST_PSN + 9))
                            .then(up(B).with(QpField.RQ_PSN, FIRST_PSN), WRITE)
                            .poll("a.send")
                            .resetBoth()
                            .reuse());
        }
    }

    private static UnaryOperator<Step> withPath(Mtu mtu, int psn) {
        return bring -> bring.with(QpField.PATH_MTU, mtu.code())
                .with(QpField.SQ_PSN, psn)
                .with(QpField.RQ_PSN, psn);
    }

    /** A bad second entry stops the message after its first packets, so one end has half of it. */
    private static void halfMessages(Catalogue catalogue, String prefix, QpType type) {
        Step receive = recv(B).sized(Keys.LENGTH, 4000);
        List<WrOpcode> pushes = List.of(WrOpcode.SEND, WrOpcode.RDMA_WRITE);
        List<WrOpcode> cuts = type == QpType.RC ? Seq.append(pushes, WrOpcode.RDMA_READ) : pushes;
        Map<WrOpcode, Step[]> halves = new LinkedHashMap<>();
        cuts.forEach(cut -> halves.put(cut, new Step[] {
            receive, send(A, cut).sized(Keys.LENGTH, 4000).sized(Keys.SGES, 2).with(Keys.LKEY, KeyChoice.BAD)
        }));
        // Only its last packet finds that there is no receive.
        halves.put(
                WrOpcode.RDMA_WRITE_WITH_IMM,
                new Step[] {send(A, WrOpcode.RDMA_WRITE_WITH_IMM).sized(Keys.LENGTH, 4000)});
        halves.forEach((cut, half) -> {
            for (WrOpcode next : type == QpType.RC ? Seq.append(cuts, WrOpcode.ATOMIC_FETCH_AND_ADD) : cuts) {
                catalogue.add(
                        Catalogue.id(prefix, "half-" + cut + "-then-" + next),
                        "Half a message of the first life does not spoil the first of the second",
                        ScenarioBuilder.connected(type)
                                .then(half)
                                .poll("a.send")
                                .settle()
                                .resetBoth()
                                .reconnect()
                                .then(
                                        receive,
                                        cuts.contains(next) ? send(A, next).sized(Keys.LENGTH, 3000) : send(A, next)));
            }
        });
    }

    private static void retries(Catalogue catalogue) {
        String prefix = "second-life/rc/";
        catalogue.add(
                prefix + "retries-used-up",
                "A second life has retries although the first used them up",
                ScenarioBuilder.pair(QpType.RC)
                        .then(impatient(up(A)), bring(B, QpState.INIT), send(A))
                        .poll("a.send")
                        .resetBoth()
                        .then(up(A), bring(B, QpState.INIT), recv(B), send(A))
                        .then(pause(150), up(B)));
        catalogue.add(
                prefix + "fewer-retries",
                "A second life has its own timeout and retry_cnt",
                ScenarioBuilder.pair(QpType.RC)
                        .then(up(A).with(QpField.TIMEOUT, 0).with(QpField.RETRY_CNT, 7), up(B))
                        .transfer(A, B)
                        .resetBoth()
                        .then(impatient(up(A)), bring(B, QpState.INIT), send(A))
                        .poll("a.send")
                        .resetBoth()
                        .then(impatient(up(A)).with(QpField.TIMEOUT, 16), bring(B, QpState.INIT), send(A)));
        catalogue.add(
                prefix + "rnr-retries-used-up",
                "A second life has RNR retries although the first used them up",
                ScenarioBuilder.pair(QpType.RC)
                        .then(up(A).with(QpField.RNR_RETRY, 1), up(B), send(A))
                        .poll("a.send")
                        .resetBoth()
                        .reconnect()
                        .then(send(A), pause(30))
                        .poll("a.send")
                        .then(recv(B)));
        for (int first : List.of(3, 7)) {
            catalogue.add(
                    prefix + "rnr-count-after-" + first,
                    "The RNR NAKs of the first life cost the second none of its few retries",
                    ScenarioBuilder.pair(QpType.RC)
                            .then(up(A).with(QpField.RNR_RETRY, first), up(B), send(A), pause(30))
                            .poll("a.send")
                            .resetBoth()
                            .then(up(A).with(QpField.RNR_RETRY, 3), up(B).with(QpField.MIN_RNR_TIMER, 28))
                            .then(send(A), pause(30))
                            .poll("a.send")
                            .then(recv(B)));
        }
        catalogue.add(
                prefix + "fewer-rnr-retries",
                "A second life has its own rnr_retry and min_rnr_timer",
                ScenarioBuilder.connected(QpType.RC)
                        .transfer(A, B)
                        .resetBoth()
                        .then(up(A).with(QpField.RNR_RETRY, 2), up(B).with(QpField.MIN_RNR_TIMER, 22), send(A)));
        for (boolean flushed : List.of(false, true)) {
            catalogue.add(
                    prefix + "rnr-wait" + (flushed ? "-flushed" : ""),
                    "A second life does not wait for the RNR timer of the first",
                    ScenarioBuilder.pair(QpType.RC)
                            .then(up(A), up(B).with(QpField.MIN_RNR_TIMER, 0), send(A), pause(10))
                            .when(flushed, modify(A, QpState.ERR), Step.of(Verb.POLL, "a.send"))
                            .resetBoth()
                            .reuse());
        }
    }

    private static void reads(Catalogue catalogue) {
        String prefix = "second-life/rc/";
        Step fenced = WRITE.with(Keys.FENCE, true);
        for (boolean flushed : List.of(false, true)) {
            for (Step behind : List.of(READ, fenced)) {
                catalogue.add(
                        prefix + (behind.equals(READ) ? "read-depth" : "fence") + (flushed ? "-flushed" : ""),
                        "A read that was never answered holds nothing up in the second life",
                        ScenarioBuilder.pair(QpType.RC)
                                .then(up(A).with(QpField.MAX_RD_ATOMIC, 1).with(QpField.TIMEOUT, 0))
                                .then(bring(B, QpState.INIT), chain(READ, behind))
                                .settle()
                                .when(flushed, modify(A, QpState.ERR), Step.of(Verb.POLL, "a.send"))
                                .resetBoth()
                                .then(up(A).with(QpField.MAX_RD_ATOMIC, 1), up(B), chain(fenced, READ, READ, fenced)));
            }
        }
        List<Integer> depths = List.of(4, 1, 4, 2);
        for (WrOpcode opcode : List.of(WrOpcode.RDMA_READ, WrOpcode.ATOMIC_FETCH_AND_ADD)) {
            catalogue.add(
                    Catalogue.id(prefix + "responder-slots", opcode),
                    "Each life has its own read depths, and at the same PSNs answers nothing from the last",
                    ScenarioBuilder.pair(QpType.RC)
                            .repeat(
                                    depths.size(),
                                    (builder, life) -> builder.then(
                                                    up(A).with(QpField.MAX_RD_ATOMIC, depths.get(life)),
                                                    up(B).with(QpField.MAX_DEST_RD_ATOMIC, depths.get(life)),
                                                    chain(Collections.nCopies(7, send(A, opcode))))
                                            .poll("a.send")
                                            .resetBoth()));
        }
    }
}
