package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.destroy;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.KeyChoice;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.function.Supplier;

/** What only unreliable QPs do: Q_Keys, drops, several senders and multicast. */
final class DatagramCases {
    private static final String C = "c";
    private static final long OTHER_QKEY = 0x22222222;

    private DatagramCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.UC, QpType.UD, QpType.GSI)) {
            catalogue.add(
                    Catalogue.id("drop", type, "no-receive"),
                    "A message that finds no receive is gone, and the next arrives",
                    ScenarioBuilder.connected(type)
                            .then(send(A).sized(Keys.LENGTH, 24))
                            .poll("a.send")
                            .settle()
                            .transfer(A, B));
            catalogue.add(
                    Catalogue.id("drop", type, "peer-in-init"),
                    "A message to a QP in INIT is gone, and the next arrives",
                    ScenarioBuilder.pair(type)
                            .then(up(A), bring(B, QpState.INIT), recv(B), send(A).sized(Keys.LENGTH, 24))
                            .poll("a.send")
                            .settle()
                            .then(up(B))
                            .transfer(A, B));
            catalogue.add(
                    Catalogue.id("drop", type, "peer-destroyed"),
                    "A message to no QP succeeds",
                    ScenarioBuilder.connected(type).then(destroy(B), send(A)));
        }
        catalogue.add(
                "drop/uc/long-no-receive",
                "A message of several packets that finds no receive is gone whole",
                ScenarioBuilder.connected(QpType.UC)
                        .then(send(A).sized(Keys.LENGTH, 3000))
                        .poll("a.send")
                        .settle()
                        .transfer(A, B));
        catalogue.add(
                "drop/uc/write-imm-no-receive",
                "A write with immediate data that finds no receive",
                ScenarioBuilder.connected(QpType.UC)
                        .then(send(A, WrOpcode.RDMA_WRITE_WITH_IMM))
                        .poll("a.send")
                        .settle()
                        .transfer(A, B));
        catalogue.add(
                "drop/uc/any-psn",
                "A UC QP takes a message at a PSN that it did not expect",
                ScenarioBuilder.pair(QpType.UC)
                        .then(up(A).with(QpField.SQ_PSN, 1000), up(B).with(QpField.RQ_PSN, 5))
                        .transfer(A, B));
        qkeys(catalogue);
        multicast(catalogue);
    }

    private static void qkeys(Catalogue catalogue) {
        Step other = send(A).with(Keys.REMOTE_QKEY, OTHER_QKEY).sized(Keys.LENGTH, 24);
        catalogue.add(
                "datagram/ud/wrong-qkey",
                "A datagram with the wrong Q_Key takes no receive",
                ScenarioBuilder.connected(QpType.UD).then(recv(B), other, send(A)));
        for (int bit : List.of(0, 15, 30)) {
            catalogue.add(
                    "datagram/ud/qkey-differs-in-bit-" + bit,
                    "Each bit of a Q_Key counts",
                    ScenarioBuilder.pair(QpType.UD)
                            .then(
                                    up(A),
                                    up(B).with(QpField.QKEY, OTHER_QKEY),
                                    recv(B),
                                    other.with(Keys.REMOTE_QKEY, OTHER_QKEY ^ (1L << bit))));
        }
        catalogue.add(
                "datagram/gsi/wrong-qkey",
                "A GSI QP takes only its own Q_Key",
                ScenarioBuilder.connected(QpType.GSI)
                        .then(
                                recv(A),
                                send(B).with(Keys.REMOTE_QKEY, OTHER_QKEY).sized(Keys.LENGTH, 24),
                                send(B)));
        catalogue.add(
                "datagram/ud/qkey-changed",
                "A Q_Key that is set in RTS takes effect",
                ScenarioBuilder.connected(QpType.UD)
                        .then(
                                modify(B, QpState.RTS).with(QpField.QKEY, OTHER_QKEY),
                                times(2, recv(B)),
                                send(A),
                                other));
        catalogue.add(
                "datagram/ud/qkey-of-request",
                "A datagram carries the request's Q_Key and not its QP's",
                ScenarioBuilder.pair(QpType.UD)
                        .then(up(A).with(QpField.QKEY, OTHER_QKEY), up(B))
                        .transfer(A, B));
        catalogue.add(
                "datagram/ud/qkey-zero",
                "A Q_Key of 0 is one like any other",
                ScenarioBuilder.pair(QpType.UD)
                        .then(up(A), up(B).with(QpField.QKEY, 0), recv(B), send(A).with(Keys.REMOTE_QKEY, 0L)));
        catalogue.add(
                "datagram/ud/qkey-high-bit",
                "A Q_Key with the high bit set stands for the sender's own",
                ScenarioBuilder.connected(QpType.UD).then(recv(B), send(A).with(Keys.REMOTE_QKEY, 0x80000000L)));
        catalogue.add(
                "datagram/ud/two-senders",
                "Each completion names its own sender",
                three().then(
                                times(2, recv(B)),
                                send(A),
                                send(C).with(Keys.DEST, B).sized(Keys.LENGTH, 24)));
        catalogue.add(
                "datagram/ud/two-destinations",
                "Each datagram goes where its request says",
                three().then(recv(B), recv(C), chain(send(A), send(A).with(Keys.DEST, C))));
        for (QpType type : List.of(QpType.UD, QpType.GSI)) {
            catalogue.add(
                    Catalogue.id("datagram", type, "address-of-other-pd"),
                    "A datagram through an address handle of another PD",
                    ScenarioBuilder.connected(type)
                            .then(Step.of(Verb.CREATE_AH, "ah"), recv(B), send(A).with(Keys.AH, "ah")));
        }
        catalogue.add(
                "datagram/ud/empty-into-bad-lkey",
                "The GRH of an empty datagram needs the receive's lkey too",
                ScenarioBuilder.connected(QpType.UD)
                        .then(recv(B).with(Keys.LKEY, KeyChoice.BAD), send(A).sized(Keys.LENGTH, 0)));
        catalogue.add(
                "datagram/ud/to-itself",
                "A datagram to the QP that sends it",
                ScenarioBuilder.of(qp(A, QpType.UD)).then(up(A), recv(A), send(A)));
    }

    private static void multicast(Catalogue catalogue) {
        Step toGroup = send(A).with(Keys.GROUP, 1);
        Supplier<ScenarioBuilder> listening = () -> three().then(times(2, recv(B)), times(2, recv(C)));
        catalogue.add(
                "multicast/ud/two-members",
                "Each member gets the datagram once",
                listening.get().then(attach(B), attach(C), toGroup));
        catalogue.add(
                "multicast/ud/one-member",
                "A QP in another group gets nothing",
                listening.get().then(attach(B), attach(C).with(Keys.GROUP, 2), toGroup));
        catalogue.add(
                "multicast/ud/no-member",
                "A datagram to an empty group succeeds",
                listening.get().then(toGroup));
        catalogue.add(
                "multicast/ud/attached-twice",
                "A QP that attached twice gets one copy",
                listening.get().then(attach(B), attach(B), toGroup));
        catalogue.add(
                "multicast/ud/sender-attached",
                "The sender gets its own datagram",
                listening.get().then(recv(A), attach(A), attach(B), toGroup));
        catalogue.add(
                "multicast/ud/detached",
                "A QP that has detached gets nothing",
                listening.get().then(attach(B), attach(C), Step.of(Verb.DETACH, B), toGroup));
        catalogue.add(
                "multicast/ud/member-in-err",
                "A member in ERR does not keep the others from it",
                listening.get().then(attach(B), attach(C), modify(B, QpState.ERR), toGroup));
        catalogue.add(
                "multicast/ud/wrong-qkey",
                "Each member checks the Q_Key",
                listening
                        .get()
                        .then(attach(B), attach(C), modify(B, QpState.RTS).with(QpField.QKEY, OTHER_QKEY), toGroup));
        catalogue.add(
                "multicast/ud/unicast-gid",
                "Attaching to a GID that is no group",
                ScenarioBuilder.of(qp(A, QpType.UD)).then(up(A), attach(A).with(Keys.GROUP, 0)));
        for (QpType type : List.of(QpType.RC, QpType.UC)) {
            catalogue.add(
                    Catalogue.id("multicast", type, "attach"),
                    "Attaching a connected QP",
                    ScenarioBuilder.of(qp(A, type)).then(up(A), attach(A)));
        }
    }

    private static ScenarioBuilder three() {
        return ScenarioBuilder.of(qp(A, QpType.UD), qp(B, QpType.UD), qp(C, QpType.UD))
                .connect()
                .then(up(C));
    }

    private static Step attach(String qp) {
        return Step.of(Verb.ATTACH, qp);
    }
}
