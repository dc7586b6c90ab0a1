package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.SRQ;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.destroy;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.pause;
import static io.qpkit.internal.kit.suite.Steps.peer;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.region;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.size;
import static io.qpkit.internal.kit.suite.Steps.srqRecv;
import static io.qpkit.internal.kit.suite.Steps.store;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.unsignaled;
import static io.qpkit.internal.kit.suite.Steps.up;
import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The caller overwrites a buffer as soon as it may. The device must not read it later, nor write to it again. */
final class OwnershipCases {
    private static final int LONG = 60_000;
    /** Many periods of the default RNR timer. */
    private static final Step LINGER = pause(20);

    private OwnershipCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            String prefix = Catalogue.id("buffer", type);
            for (WrOpcode opcode : DataCases.opcodes(type)) {
                if (opcode != WrOpcode.RDMA_READ) {
                    inline(catalogue, Catalogue.id(prefix, "inline", opcode), type, send(A, opcode));
                    sent(catalogue, Catalogue.id(prefix, "sent", opcode), type, send(A, opcode));
                }
            }
            received(catalogue, prefix, type, false);
            received(catalogue, prefix, type, true);
        }
        for (WrOpcode opcode : Seq.append(FailingRequest.ATOMICS, WrOpcode.RDMA_READ)) {
            fetched(
                    catalogue,
                    Catalogue.id("buffer/rc/fetched", opcode),
                    send(A, opcode).with(Keys.MR, "r"));
        }
        for (QpType type : List.of(QpType.RC, QpType.UC)) {
            underWay(catalogue, type);
            written(catalogue, type);
        }
        addressHandles(catalogue);
    }

    /** A group is the only other address that one port has. */
    private static void addressHandles(Catalogue catalogue) {
        catalogue.add(
                "buffer/ud/address-handle",
                "An address handle is destroyed once its send has completed, and the next one leads elsewhere",
                ScenarioBuilder.of(qp(A, QpType.UD), qp(B, QpType.UD), qp("c", QpType.UD))
                        .connect()
                        .then(up("c"), Step.of(Verb.ATTACH, "c"), times(4, recv(B)), times(4, recv("c")))
                        .repeat(4, (builder, round) -> {
                            String name = "ah" + round;
                            UnaryOperator<Step> led = step -> round % 2 == 0 ? step : step.with(Keys.GROUP, 1);
                            builder.then(led.apply(Step.of(Verb.CREATE_AH, name).with(Keys.PD, "a.pd")))
                                    .then(led.apply(send(A).with(Keys.AH, name)))
                                    .poll("a.send")
                                    .then(destroy(name))
                                    .poll("b.recv", "c.recv");
                        }));
    }

    private static void inline(Catalogue catalogue, String prefix, QpType type, Step send) {
        Step small = send.with(Keys.INLINE, true).with(Keys.MR, "r").sized(Keys.LENGTH, 5);
        Step list = chain(
                small,
                unsignaled(small).with(Keys.OFFSET, 1024).with(Keys.LENGTH, size(Size.Base.MAX_INLINE_DATA, 0)),
                send,
                small.with(Keys.OFFSET, 2048).sized(Keys.LENGTH, 33).sized(Keys.SGES, 2));
        Step receives = times(6, recv(B).sized(Keys.LENGTH, 1100));
        Supplier<ScenarioBuilder> pair =
                () -> ScenarioBuilder.of(qp(A, type).with(Keys.MAX_INLINE_DATA, 64), peer(type))
                        .then(region("r", A));
        catalogue.add(
                prefix + "/at-once",
                "Inline data is overwritten as soon as each post returns",
                pair.get().connect().then(receives, small, store("r"), list, store("r")));
        catalogue.add(
                prefix + "/in-sqd",
                "The inline data of a list is overwritten while it waits in SQD",
                pair.get().connect().then(receives, bring(A, QpState.SQD), list, store("r"), up(A), send(A)));
        if (type == QpType.RC) {
            catalogue.add(
                    prefix + "/after-rnr",
                    "Inline data is overwritten before it is sent again after an RNR NAK",
                    pair.get().connect().then(send(A), list).settle().then(store("r"), LINGER, receives));
            catalogue.add(
                    prefix + "/resent",
                    "Inline data is overwritten before it is sent again after an RNR NAK of its own, or a timeout",
                    pair.get()
                            .then(up(A), bring(B, QpState.INIT), list)
                            .settle()
                            .then(store("r"), up(B), pause(100), store("r"), receives));
            catalogue.add(
                    prefix + "/several-packets",
                    "Inline data of more than one packet is overwritten before it is sent again",
                    ScenarioBuilder.of(qp(A, type).with(Keys.MAX_INLINE_DATA, 300), peer(type))
                            .then(region("r", A), up(A).with(QpField.PATH_MTU, Mtu.MTU_256.code()))
                            .then(up(B).with(QpField.PATH_MTU, Mtu.MTU_256.code()))
                            .then(chain(send(A), small.sized(Keys.LENGTH, 300)))
                            .settle()
                            .then(store("r"), receives));
            catalogue.add(
                    prefix + "/behind-fence",
                    "Inline data is overwritten while it waits for a long read",
                    pair.get()
                            .connect()
                            .then(receives, send(A, WrOpcode.RDMA_READ).sized(Keys.LENGTH, LONG))
                            .then(small.with(Keys.FENCE, true), list, store("r")));
        }
    }

    private static void sent(Catalogue catalogue, String prefix, QpType type, Step send) {
        int length = type.isDatagram() ? 200 : 20_000;
        Step request = send.with(Keys.MR, "r").sized(Keys.LENGTH, length);
        Step receives = times(4, recv(B).sized(Keys.LENGTH, length + GRH_BYTES));
        Supplier<ScenarioBuilder> connected =
                () -> ScenarioBuilder.connected(type).then(region("r", A).sized(Keys.LENGTH, length), receives);
        catalogue.add(
                prefix + "/completed",
                "A send's buffer is overwritten and used again once it has completed",
                connected
                        .get()
                        .repeat(
                                2,
                                (builder, round) ->
                                        builder.then(request).poll("a.send").then(store("r"))));
        catalogue.add(
                prefix + "/unsignaled",
                "An unsignaled send's buffer is overwritten and deregistered once a later send has completed",
                connected
                        .get()
                        .then(chain(unsignaled(request), send))
                        .poll("a.send")
                        .then(store("r"), destroy("r")));
        if (type == QpType.RC) {
            Step small = request.sized(Keys.LENGTH, 77);
            catalogue.add(
                    prefix + "/deregistered-before-resend",
                    "A send's buffer is not read again once its region is deregistered",
                    ScenarioBuilder.pair(type)
                            .then(up(A), bring(B, QpState.INIT), region("r", A), small)
                            .settle()
                            .then(destroy("r"), store("r"), recv(B), up(B)));
            catalogue.add(
                    prefix + "/deregistered-after-rnr",
                    "A send's buffer is not read after an RNR NAK, once its region is deregistered",
                    ScenarioBuilder.connected(type)
                            .then(region("r", A), chain(small, send(A)))
                            .settle()
                            .then(destroy("r"), store("r"), times(2, recv(B))));
        }
    }

    /** In each, traffic goes on after the buffer has become the caller's again. */
    private static void received(Catalogue catalogue, String type, QpType qpType, boolean shared) {
        String prefix = type + (shared ? "/srq" : "/recv");
        Step fresh = shared ? srqRecv() : recv(B);
        Step receives = chain(
                fresh.with(Keys.MR, "r"),
                fresh.with(Keys.MR, "r").with(Keys.OFFSET, 512).sized(Keys.SGES, 2));
        Supplier<ScenarioBuilder> posted = () -> ScenarioBuilder.of()
                .when(shared, WrapCases.SHARING)
                .then(qp(A, qpType), shared ? qp(B, qpType).with(Keys.SRQ, SRQ) : qp(B, qpType))
                .then(impatient(qpType, up(A)), up(B), region("r", B), receives);
        catalogue.add(
                prefix + "/completed",
                "A receive's buffer is left alone once it has completed",
                posted.get()
                        .repeat(
                                2,
                                (builder, round) -> builder.then(send(A).sized(Keys.LENGTH, 77))
                                        .poll("a.send", "b.recv")
                                        .checkMemory()
                                        .then(store("r")))
                        .then(fresh, send(A))
                        .poll("a.send", "b.recv")
                        .then(LINGER, modify(B, QpState.ERR))
                        .checkMemory()
                        .then(destroy(B)));
        catalogue.add(
                prefix + "/destroyed",
                "A receive's buffer is left alone once its queue is destroyed",
                posted.get()
                        .then(destroy(B))
                        .when(shared, destroy(SRQ))
                        .then(store("r"), send(A))
                        .poll("a.send")
                        .then(qp("c", qpType).with(Keys.PD, "b.pd").with(Keys.PEER, "c"), up("c"))
                        .transfer("c", "c"));
        catalogue.add(
                prefix + "/deregistered",
                "A receive's buffer is left alone once its region is deregistered",
                posted.get().then(destroy("r"), store("r"), send(A)));
        if (!shared) {
            catalogue.add(
                    prefix + "/flushed",
                    "A receive's buffer is left alone once it is flushed, in this life and the next",
                    posted.get()
                            .then(modify(B, QpState.ERR))
                            .poll("b.recv")
                            .then(store("r"), send(A))
                            .poll("a.send")
                            .resetBoth()
                            .reuse());
            catalogue.add(
                    prefix + "/reset",
                    "A receive's buffer is left alone after a reset",
                    posted.get().resetBoth().then(store("r")).reuse());
        }
    }

    private static void fetched(Catalogue catalogue, String prefix, Step request) {
        catalogue.add(
                prefix + "/completed",
                "The buffer of a read or an atomic is left alone once it, or a later request, has completed",
                ScenarioBuilder.connected(QpType.RC)
                        .then(region("r", A), chain(unsignaled(request).with(Keys.OFFSET, 64), request))
                        .poll("a.send")
                        .checkMemory()
                        .then(store("r"), request.without(Keys.MR))
                        .poll("a.send")
                        .transfer(A, B)
                        .then(modify(A, QpState.ERR))
                        .checkMemory()
                        .then(destroy(A)));
        for (Step end : Seq.append(ends(A), destroy("r"))) {
            catalogue.add(
                    Catalogue.id(prefix, name(end)),
                    "The buffer of a read or an atomic that waits for its responder is left alone after " + name(end),
                    ScenarioBuilder.pair(QpType.RC)
                            .then(up(A), bring(B, QpState.INIT), region("r", A), request)
                            .settle()
                            .then(end)
                            .when(end.has(Keys.TO), Step.of(Verb.POLL, "a.send"))
                            .then(store("r"), up(B), pause(100)));
        }
    }

    private static void written(Catalogue catalogue, QpType type) {
        String prefix = Catalogue.id("buffer", type, "written");
        Step write = send(A, WrOpcode.RDMA_WRITE).with(Keys.REMOTE_MR, "r");
        for (Step end : ends(B)) {
            catalogue.add(
                    Catalogue.id(prefix, name(end)),
                    "A QP that has taken a write takes no more after " + name(end),
                    ScenarioBuilder.pair(type)
                            .then(impatient(type, up(A)), up(B), region("r", B), write)
                            .transfer(A, B)
                            .then(end, store("r"), write));
        }
        if (type == QpType.RC) {
            catalogue.add(
                    prefix + "/ahead-of-resend",
                    "A write that has completed does not land again when the send behind it is sent again",
                    ScenarioBuilder.connected(type)
                            .then(region("r", B), chain(write, send(A)))
                            .poll("a.send")
                            .then(store("r"), LINGER, recv(B)));
        }
    }

    /** The end comes while a long message may be anywhere on its way. */
    private static void underWay(Catalogue catalogue, QpType type) {
        String prefix = Catalogue.id("buffer", type, "under-way");
        Function<String, ScenarioBuilder> connected =
                owner -> ScenarioBuilder.connected(type).then(region("r", owner).sized(Keys.LENGTH, LONG));
        Step send = send(A).sized(Keys.LENGTH, LONG);
        Step write = send.with(Keys.OPCODE, WrOpcode.RDMA_WRITE).with(Keys.REMOTE_MR, "r");
        for (Step end : ends(B)) {
            catalogue.add(
                    Catalogue.id(prefix, "receive-" + name(end)),
                    "No more of a long message lands in its receive after " + name(end),
                    ScenarioBuilder.pair(type)
                            .then(impatient(type, up(A)), up(B), region("r", B).sized(Keys.LENGTH, LONG))
                            .then(recv(B).with(Keys.MR, "r").sized(Keys.LENGTH, LONG), send, end)
                            .poll("b.recv")
                            .then(store("r"), LINGER));
        }
        catalogue.add(
                prefix + "/write-deregistration",
                "No more of a long write lands in a region once it is deregistered",
                connected.apply(B).then(write, destroy("r"), store("r"), LINGER));
        if (type == QpType.RC) {
            for (Step end : ends(A)) {
                catalogue.add(
                        Catalogue.id(prefix, "read-" + name(end)),
                        "No more of a long read lands in its buffer after " + name(end),
                        connected
                                .apply(A)
                                .then(send.with(Keys.OPCODE, WrOpcode.RDMA_READ).with(Keys.MR, "r"), end)
                                .poll("a.send")
                                .then(store("r"), LINGER));
            }
        }
    }

    private static List<Step> ends(String qp) {
        return List.of(modify(qp, QpState.ERR), modify(qp, QpState.RESET), destroy(qp));
    }

    private static String name(Step end) {
        return end.find(Keys.TO)
                .map(QpState::name)
                .orElse(end.subject().equals("r") ? "deregistration" : "destruction");
    }

    private static Step impatient(QpType type, Step bring) {
        return type == QpType.RC ? Steps.impatient(bring) : bring;
    }
}
