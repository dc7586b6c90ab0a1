package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.destroy;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.peer;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.times;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;

/** Calls that run at the same time as the end of a QP. Each case takes several rounds, since a race is seldom lost. */
final class RaceCases {
    private static final int ROUNDS = 6;

    private RaceCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            for (QpState end : List.of(QpState.ERR, QpState.RESET)) {
                Step ending = modify(A, end);
                add(
                        catalogue,
                        type,
                        "post-send-against-" + end,
                        "Sends are posted while the QP enters " + end,
                        List.of(),
                        times(3, send(A)),
                        ending);
                add(
                        catalogue,
                        type,
                        "post-recv-against-" + end,
                        "Receives are posted while the QP enters " + end,
                        List.of(),
                        times(6, recv(A)),
                        ending);
                add(
                        catalogue,
                        type,
                        "poll-against-" + end,
                        "A CQ is polled while its QP enters " + end,
                        List.of(times(8, recv(A)), times(2, send(B)), Step.of(Verb.POLL, "b.send")),
                        times(6, Step.of(Verb.POLL, "a.recv")),
                        ending);
            }
            ScenarioBuilder builder = ScenarioBuilder.of(qp(A, type).with(Keys.RECV_CQ, "cq"), peer(type))
                    .then(bring(A, QpState.INIT), modify(A, QpState.ERR));
            for (int round = 0; round < ROUNDS; round++) {
                String other = "c" + round;
                builder.then(
                                qp(other, type).with(Keys.RECV_CQ, "cq"),
                                bring(other, QpState.INIT),
                                modify(other, QpState.ERR),
                                recv(other),
                                times(2, recv(A)),
                                recv(other),
                                times(2, recv(A)),
                                race(times(3, Step.of(Verb.POLL, "cq")), times(2, recv(A)), destroy(other)))
                        .poll("cq");
            }
            catalogue.add(
                    Catalogue.id("race", type, "poll-and-post-against-destroy"),
                    "A CQ is polled and fed while another QP on it is destroyed",
                    builder);
        }
    }

    private static void add(
            Catalogue catalogue, QpType type, String name, String title, List<Step> before, Step lane, Step ending) {
        ScenarioBuilder builder = ScenarioBuilder.pair(type);
        for (int round = 0; round < ROUNDS; round++) {
            builder.connect()
                    .then(before)
                    .then(race(lane, ending))
                    .poll("a.send", "a.recv")
                    .resetBoth();
        }
        catalogue.add(Catalogue.id("race", type, name), title, builder.reuse());
    }

    private static Step race(Step... lanes) {
        return Step.of(Verb.RACE).withChain(List.of(lanes));
    }
}
