package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.SRQ;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.destroy;
import static io.qpkit.internal.kit.suite.Steps.impatient;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.pause;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.region;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.srqRecv;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.function.Supplier;

/** Destroying what is in use, and destroying or resetting a QP with work in flight. */
final class LifetimeCases {
    private LifetimeCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            String prefix = Catalogue.id("lifetime", type);
            for (String used : List.of("a.send", "a.recv", "a.pd")) {
                catalogue.add(
                        prefix + "/" + used.substring(2) + "-in-use",
                        "Destroying " + used + " while a QP uses it leaves the QP working",
                        ScenarioBuilder.connected(type)
                                .then(destroy(used))
                                .transfer(A, B)
                                .transfer(B, A));
            }
            catalogue.add(
                    prefix + "/in-order",
                    "A QP's CQs and PD can go once it has gone",
                    ScenarioBuilder.of(qp(A, type))
                            .then(up(A), destroy(A), destroy("a.send"), destroy("a.recv"), destroy("a.pd")));
            for (QpState state : catalogue.graph().reachableStates(type)) {
                catalogue.add(
                        Catalogue.id(prefix, "destroy-in-" + state),
                        "A QP is destroyed in " + state,
                        ScenarioBuilder.of(qp(A, type)).then(bring(A, state), destroy(A)));
            }
            for (Step end : List.of(modify(A, QpState.RESET), destroy(A))) {
                unpolled(catalogue, type, prefix, end);
            }
        }
        catalogue.add(
                "lifetime/ud/attached",
                "An attached QP is not destroyed, and goes on receiving",
                ScenarioBuilder.connected(QpType.UD)
                        .then(Step.of(Verb.ATTACH, B), destroy(B), recv(B), send(A).with(Keys.GROUP, 1))
                        .poll("b.recv")
                        .then(Step.of(Verb.DETACH, B), destroy(B)));
        catalogue.add(
                "lifetime/ud/another-attached",
                "A QP is destroyed while another is attached",
                ScenarioBuilder.connected(QpType.UD).then(Step.of(Verb.ATTACH, B), destroy(A)));
        catalogue.add(
                "lifetime/rc/no-retry-after-destroy",
                "A send that waited for a receive goes with its QP",
                ScenarioBuilder.connected(QpType.RC)
                        .then(send(A))
                        .settle()
                        .then(destroy(A))
                        .settle()
                        .then(recv(B), pause(300)));
        reading(catalogue);
        catalogue.add(
                "lifetime/srq/in-use",
                "An SRQ is destroyed only after its QP",
                ScenarioBuilder.of(
                                qp(A, QpType.RC),
                                qp(B, QpType.RC).with(Keys.SRQ, SRQ).with(Keys.PD, "srq.pd"))
                        .connect()
                        .then(destroy(SRQ), times(2, srqRecv()), send(A))
                        .poll("a.send", "b.recv")
                        .then(destroy(B), destroy(SRQ)));
        catalogue.add(
                "lifetime/pd/used-by-srq",
                "A PD is destroyed only after its SRQ",
                ScenarioBuilder.of()
                        .then(Step.of(Verb.CREATE_SRQ, SRQ), destroy("srq.pd"), destroy(SRQ), destroy("srq.pd")));
        catalogue.add(
                "lifetime/pd/used-by-region",
                "A PD is destroyed only after its region",
                ScenarioBuilder.of().then(region("r", "own"), destroy("own.pd"), destroy("r"), destroy("own.pd")));
    }

    private static void reading(Catalogue catalogue) {
        int length = 600_000;
        Step read = send(A, WrOpcode.RDMA_READ).with(Keys.REMOTE_MR, "r").sized(Keys.LENGTH, length);
        Supplier<ScenarioBuilder> reading = () -> ScenarioBuilder.pair(QpType.RC)
                .then(impatient(up(A)), up(B), region("r", B).sized(Keys.LENGTH, length));
        catalogue.add(
                "lifetime/rc/deregistered-under-read",
                "A region is deregistered while the peer reads it",
                reading.get().then(read, destroy("r")));
        for (QpState to : List.of(QpState.ERR, QpState.RESET)) {
            catalogue.add(
                    Catalogue.id("lifetime/rc/read-from-at-" + to),
                    "A QP that enters " + to + " while the peer reads it, with a write waiting behind",
                    reading.get()
                            .then(chain(read, send(A, WrOpcode.RDMA_WRITE)), modify(B, to))
                            .checkMemory());
        }
    }

    private static void unpolled(Catalogue catalogue, QpType type, String prefix, Step end) {
        String how = end.verb() == Verb.DESTROY ? "destroy" : "reset";
        catalogue.add(
                prefix + "/unpolled-at-" + how,
                "Completions that are in the CQ at a " + how,
                ScenarioBuilder.connected(type)
                        .then(times(2, recv(B)), times(2, send(A)))
                        .poll("b.recv")
                        .settle()
                        .then(end));
        catalogue.add(
                prefix + "/unpolled-receives-at-" + how,
                "Receives that have completed and are still in the CQ at a " + how,
                ScenarioBuilder.connected(type)
                        .then(times(2, recv(A)), times(2, send(B)))
                        .poll("b.send")
                        .settle()
                        .then(end));
        catalogue.add(
                prefix + "/others-keep-theirs-at-" + how,
                "A " + how + " leaves another QP's completions in the CQ",
                ScenarioBuilder.of(
                                qp(A, type).with(Keys.SEND_CQ, "cq").with(Keys.RECV_CQ, "cq"),
                                qp(B, type).with(Keys.SEND_CQ, "cq").with(Keys.RECV_CQ, "cq"))
                        .connect()
                        .then(times(2, recv(A)), times(2, recv(B)), send(A), send(B))
                        .settle()
                        .then(send(A), send(B))
                        .settle()
                        .then(end));
        if (type != QpType.UD) {
            Step write = send(A, WrOpcode.RDMA_WRITE).sized(Keys.LENGTH, 50_000);
            catalogue.add(
                    prefix + "/writing-at-" + how,
                    "A " + how + " in the middle of long writes",
                    ScenarioBuilder.connected(type).then(times(2, write), end));
            catalogue.add(
                    prefix + "/written-to-at-" + how,
                    "A " + how + " while the peer writes",
                    ScenarioBuilder.pair(type)
                            .then(
                                    up(A),
                                    impatient(up(B)),
                                    times(2, send(B, WrOpcode.RDMA_WRITE).sized(Keys.LENGTH, 50_000)),
                                    end));
        }
    }
}
