package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.SRQ;
import static io.qpkit.internal.kit.suite.Steps.destroy;
import static io.qpkit.internal.kit.suite.Steps.qp;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Option;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.rules.Amount;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Creating QPs, CQs and SRQs: types, numbers and capacities. */
final class CreationCases {
    private CreationCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : QpType.values()) {
            catalogue.add(
                    Catalogue.id("create", type, "plain"),
                    "A new " + type + " QP is in RESET, or its type is refused",
                    ScenarioBuilder.of(qp(A, type)));
        }
        for (QpType type : Catalogue.WITH_DATA_PATH) {
            Step qp = qp(A, type);
            String prefix = Catalogue.id("create", type);
            catalogue.add(
                    prefix + "/no-send-cq",
                    type + " without a send CQ",
                    ScenarioBuilder.of(qp.with(Keys.SEND_CQ, Keys.NONE)));
            catalogue.add(
                    prefix + "/no-recv-cq",
                    type + " without a receive CQ",
                    ScenarioBuilder.of(qp.with(Keys.RECV_CQ, Keys.NONE)));
            capacity(catalogue, prefix, qp, Keys.MAX_SEND_WR, Limit.MAX_QP_WR);
            capacity(catalogue, prefix, qp, Keys.MAX_RECV_WR, Limit.MAX_QP_WR);
            capacity(catalogue, prefix, qp, Keys.MAX_SEND_SGE, Limit.MAX_SGE);
            capacity(catalogue, prefix, qp, Keys.MAX_RECV_SGE, Limit.MAX_SGE);
            for (int bytes : List.of(32, 1 << 20)) {
                catalogue.add(
                        prefix + "/inline-" + bytes,
                        type + " with max_inline_data=" + bytes,
                        ScenarioBuilder.of(qp.with(Keys.MAX_INLINE_DATA, bytes)));
            }
            Step shared = qp.with(Keys.SRQ, SRQ);
            catalogue.add(prefix + "/srq", type + " with an SRQ", ScenarioBuilder.of(shared));
            if (type != QpType.RC && type != QpType.UD) {
                // A refusal could be for the SRQ itself.
                continue;
            }
            catalogue.add(
                    prefix + "/srq-recv-wr-over",
                    type + " with an SRQ and too many receives",
                    ScenarioBuilder.of(shared.with(
                            Keys.MAX_RECV_WR, Amount.of(Limit.MAX_QP_WR).plus(1))));
            catalogue.add(
                    prefix + "/srq-recv-sge-over",
                    type + " with an SRQ and too many scatter entries",
                    ScenarioBuilder.of(shared.with(
                            Keys.MAX_RECV_SGE, Amount.of(Limit.MAX_SGE).plus(1))));
        }
        for (QpType type : List.of(QpType.SMI, QpType.GSI)) {
            Step first = qp(A, type);
            catalogue.add(
                    Catalogue.id("create", type, "second"),
                    "A second " + type + " QP on the port",
                    ScenarioBuilder.of(first).query(A).then(qp(B, type)));
            catalogue.add(
                    Catalogue.id("create", type, "again"),
                    "A " + type + " QP after the first is destroyed",
                    ScenarioBuilder.of(first).then(destroy(A), qp(B, type)));
            catalogue.add(
                    Catalogue.id("create", type, "port-0"),
                    type + " on port 0",
                    ScenarioBuilder.of(first).then(destroy(A), qp(B, type).with(QpField.PORT_NUM, 0)));
            catalogue.add(
                    Catalogue.id("create", type, "port-past-last"),
                    type + " past the last port",
                    ScenarioBuilder.of(first)
                            .then(
                                    destroy(A),
                                    qp(B, type)
                                            .with(
                                                    Keys.of(QpField.PORT_NUM),
                                                    Amount.of(Limit.PHYS_PORT_CNT)
                                                            .plus(1))));
        }
        ScenarioBuilder many = ScenarioBuilder.of();
        for (int number = 0; number < 12; number++) {
            many.then(qp("q" + number, Catalogue.WITH_DATA_PATH.get(number % 3)))
                    .when(number % 4 == 3, destroy("q" + (number - 2)));
        }
        catalogue.add("create/mixed/numbers", "Live QPs have different numbers", many);
        capacity(catalogue, "create/cq", Step.of(Verb.CREATE_CQ, "cq"), Keys.CQE, Limit.MAX_CQE);
        capacity(catalogue, "create/srq", Step.of(Verb.CREATE_SRQ, SRQ), Keys.MAX_WR, Limit.MAX_SRQ_WR);
        capacity(catalogue, "create/srq", Step.of(Verb.CREATE_SRQ, SRQ), Keys.MAX_SGE, Limit.MAX_SRQ_SGE);
    }

    private static void capacity(
            Catalogue catalogue, String prefix, Step create, Option<Amount> capacity, Limit limit) {
        Map<String, Amount> values = new LinkedHashMap<>();
        values.put("zero", Amount.of(0));
        values.put("one", Amount.of(1));
        values.put("three", Amount.of(3));
        values.put("at-limit", Amount.of(limit));
        values.put("over-limit", Amount.of(limit).plus(1));
        values.put("largest", Amount.of(0xffff_ffffL));
        values.forEach((name, value) -> catalogue.add(
                Catalogue.id(prefix, capacity + "-" + name),
                create.verb().key() + " with " + capacity + "=" + value,
                ScenarioBuilder.of().then(create.with(capacity, value))));
    }
}
