package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.unsignaled;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.function.Supplier;

/** SQD: draining, holding and resuming. */
final class DrainCases {
    private static final Step DRAIN = modify(A, QpState.SQD).with(QpField.EN_SQD_ASYNC_NOTIFY, 1);

    private DrainCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : Catalogue.WITH_DATA_PATH) {
            String prefix = Catalogue.id("sqd", type);
            catalogue.add(
                    prefix + "/idle",
                    "An idle QP drains at once, each time",
                    ScenarioBuilder.connected(type)
                            .then(DRAIN)
                            .events()
                            .query(A)
                            .then(up(A), DRAIN)
                            .events());
            catalogue.add(
                    prefix + "/unasked",
                    "A drain without en_sqd_async_notify",
                    ScenarioBuilder.connected(type).then(modify(A, QpState.SQD)));
            catalogue.add(
                    prefix + "/in-flight",
                    "Sends that are under way finish, or wait whole",
                    ScenarioBuilder.connected(type)
                            .then(times(3, recv(B)), times(3, send(A)), DRAIN)
                            .query(A)
                            .events()
                            .poll("a.send", "b.recv")
                            .then(up(A)));
            catalogue.add(
                    prefix + "/held",
                    "Sends wait in SQD and run in order in RTS",
                    ScenarioBuilder.connected(type)
                            .then(times(3, recv(B)), bring(A, QpState.SQD), send(A), unsignaled(send(A)), send(A))
                            .settle()
                            .poll("a.send", "b.recv")
                            .then(up(A)));
            catalogue.add(
                    prefix + "/drained-once",
                    "A modify within SQD raises no second SQ_DRAINED",
                    ScenarioBuilder.connected(type).then(DRAIN).events().then(modify(A, QpState.SQD)));
            catalogue.add(
                    prefix + "/asked-then-unasked",
                    "en_sqd_async_notify holds for one drain",
                    ScenarioBuilder.connected(type).then(DRAIN).events().then(up(A), modify(A, QpState.SQD)));
            catalogue.add(
                    prefix + "/held-through-sqd-sqd",
                    "A modify within SQD starts no send",
                    ScenarioBuilder.connected(type)
                            .then(recv(B), bring(A, QpState.SQD), send(A), modify(A, QpState.SQD))
                            .settle()
                            .poll("a.send", "b.recv")
                            .then(up(A)));
        }
        Supplier<ScenarioBuilder> draining = () -> ScenarioBuilder.connected(QpType.RC)
                .then(send(A))
                .settle()
                .then(DRAIN)
                .query(A)
                .events();
        catalogue.add(
                "sqd/rc/waits-for-started-send",
                "The drain ends when the started send has completed",
                draining.get()
                        .then(send(A), times(2, recv(B)))
                        .poll("a.send", "b.recv")
                        .query(A)
                        .events()
                        .then(up(A)));
        for (QpState to : List.of(QpState.RTS, QpState.SQD, QpState.ERR, QpState.RESET)) {
            catalogue.add(
                    Catalogue.id("sqd/rc/draining-to-" + to),
                    "A modify to " + to + " while the QP is still draining",
                    draining.get().then(modify(A, to)).query(A).then(recv(B)));
        }
        catalogue.add(
                "sqd/rc/fault-while-draining",
                "A started send fails in SQD",
                draining.get().then(recv(B).sized(Keys.LENGTH, 1)));
        catalogue.add(
                "sqd/rc/long-message",
                "A long message is finished or held whole",
                ScenarioBuilder.connected(QpType.RC)
                        .then(send(A, WrOpcode.RDMA_WRITE).sized(Keys.LENGTH, 200_000), DRAIN)
                        .query(A)
                        .poll("a.send")
                        .then(up(A)));
        catalogue.add(
                "sqd/rc/unsignaled",
                "The drain ends after an unsignaled write, with no timer to ask for its answer",
                ScenarioBuilder.pair(QpType.RC)
                        .then(up(A).with(QpField.TIMEOUT, 0), up(B), unsignaled(send(A, WrOpcode.RDMA_WRITE)), DRAIN)
                        .events()
                        .query(A));
        catalogue.add(
                "sqd/uc/long-message",
                "The drain ends with the last packet of a long message",
                ScenarioBuilder.connected(QpType.UC)
                        .then(send(A, WrOpcode.RDMA_WRITE).sized(Keys.LENGTH, 600_000), DRAIN)
                        .poll("a.send")
                        .events()
                        .query(A));
        catalogue.add(
                "sqd/rc/psn-of-held-sends",
                "What a query reports as sq_psn while sends are held",
                ScenarioBuilder.connected(QpType.RC)
                        .transfer(A, B)
                        .then(DRAIN)
                        .events()
                        .then(times(2, send(A, WrOpcode.RDMA_WRITE).sized(Keys.LENGTH, 3000)))
                        .query(A));
        catalogue.add(
                "sqd/rc/serves-reads",
                "A drained QP answers reads and writes",
                ScenarioBuilder.connected(QpType.RC)
                        .then(bring(A, QpState.SQD), send(B, WrOpcode.RDMA_READ), send(B, WrOpcode.RDMA_WRITE)));
        catalogue.add(
                "sqd/rc/rnr-retry-changed",
                "An rnr_retry that is set while drained takes effect",
                ScenarioBuilder.connected(QpType.RC)
                        .then(
                                bring(A, QpState.SQD),
                                send(A),
                                modify(A, QpState.SQD).with(QpField.RNR_RETRY, 0),
                                up(A)));
        catalogue.add(
                "sqd/rc/timeout-changed",
                "A timeout that is set while drained takes effect",
                ScenarioBuilder.pair(QpType.RC)
                        .then(
                                bring(A, QpState.SQD).with(QpField.TIMEOUT, 0),
                                bring(B, QpState.INIT),
                                modify(A, QpState.SQD).with(QpField.TIMEOUT, 14).with(QpField.RETRY_CNT, 1),
                                up(A),
                                send(A)));
        catalogue.add(
                "sqd/ud/qkey-changed",
                "A Q_Key that is set while drained takes effect",
                ScenarioBuilder.connected(QpType.UD)
                        .then(
                                bring(A, QpState.SQD),
                                modify(A, QpState.SQD).with(QpField.QKEY, 7),
                                times(2, recv(A)),
                                send(B),
                                send(B).with(Keys.REMOTE_QKEY, 7L).sized(Keys.LENGTH, 24)));
    }
}
