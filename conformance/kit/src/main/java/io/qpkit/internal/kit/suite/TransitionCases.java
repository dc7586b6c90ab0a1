package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.qp;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.rules.Cell;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;

/** Each reachable cell of the transition table, with each mask that is one attribute away from the least. */
final class TransitionCases {
    /**
     * Values unlike those of the set-up, passed whatever the mask. They show a refused modify that was half applied, and
     * an attribute that was taken although the mask left it out.
     */
    private static final Step OTHER_VALUES = Step.of(Verb.MODIFY, A)
            .with(QpField.QP_ACCESS_FLAGS, 0)
            .with(QpField.QKEY, 0x22222222)
            .with(QpField.PATH_MTU, Mtu.MTU_512.code())
            .with(QpField.TIMEOUT, 15)
            .with(QpField.RETRY_CNT, 5)
            .with(QpField.RNR_RETRY, 6)
            .with(QpField.MIN_RNR_TIMER, 14)
            .with(QpField.RQ_PSN, 0x456789)
            .with(QpField.SQ_PSN, 0x654321)
            .with(QpField.MAX_RD_ATOMIC, 1)
            .with(QpField.MAX_DEST_RD_ATOMIC, 1)
            .with(Keys.FLOW_LABEL, 0x1234);

    private TransitionCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : QpType.values()) {
            for (Cell cell : catalogue.graph().reachableCells(type)) {
                add(catalogue, cell, "minimal", "the least mask", cell.minimal());
                add(
                        catalogue,
                        cell,
                        "maximal",
                        cell.valid() ? "the largest mask" : "the mask that enters " + cell.to() + " the usual way",
                        cell.valid() ? cell.maximal() : usualMask(catalogue, cell));
                if (Catalogue.WITH_DATA_PATH.contains(type)) {
                    addNeighbours(catalogue, cell);
                }
            }
        }
    }

    private static void addNeighbours(Catalogue catalogue, Cell cell) {
        if (cell.optional().has(Attr.ALT_PATH)) {
            add(
                    catalogue,
                    cell,
                    "maximal-one-path",
                    "the largest mask that RoCE takes",
                    cell.maximal().without(AttrMask.of(Attr.ALT_PATH, Attr.PATH_MIG_STATE)));
        }
        if (cell.from() == cell.to()) {
            add(
                    catalogue,
                    cell,
                    "no-state",
                    "a mask without STATE",
                    cell.optional().without(AttrMask.of(Attr.ALT_PATH, Attr.PATH_MIG_STATE)));
            // A driver may consult the table only when the mask has STATE.
            add(catalogue, cell, "no-state-with-rq-psn", "the forbidden RQ_PSN and no STATE", AttrMask.of(Attr.RQ_PSN));
        }
        for (Attr attr : AttrMask.ALL.without(Attr.STATE).attrs()) {
            if (cell.required().has(attr)) {
                add(
                        catalogue,
                        cell,
                        "without-" + attr,
                        "the required " + attr + " left out",
                        cell.minimal().without(attr));
            } else {
                add(
                        catalogue,
                        cell,
                        "with-" + attr,
                        (cell.optional().has(attr) ? "the optional " : "the forbidden ") + attr,
                        cell.minimal().with(attr));
            }
        }
    }

    private static AttrMask usualMask(Catalogue catalogue, Cell cell) {
        return catalogue.graph().route(cell.type(), QpState.RESET, cell.to()).stream()
                .flatMap(List::stream)
                .reduce((earlier, later) -> later)
                .map(edge -> catalogue
                        .rules()
                        .transitions()
                        .cell(cell.type(), edge.from(), edge.to())
                        .maximal()
                        .without(Attr.CUR_STATE))
                .orElse(cell.minimal());
    }

    private static void add(Catalogue catalogue, Cell cell, String variant, String with, AttrMask mask) {
        Step modify = OTHER_VALUES.with(Keys.TO, cell.to()).with(Keys.MASK, mask);
        if (cell.type() == QpType.GSI) {
            modify = modify.without(Keys.of(QpField.QKEY));
        }
        if (cell.from() == QpState.RESET) {
            modify = modify.without(Keys.of(QpField.QP_ACCESS_FLAGS));
        }
        boolean dataPath = Catalogue.WITH_DATA_PATH.contains(cell.type());
        boolean resets = dataPath
                && cell.to() == QpState.RESET
                && catalogue.rules().transitions().isOk(cell.type(), cell.from(), cell.to(), mask.bits());
        ScenarioBuilder builder = (resets ? ScenarioBuilder.pair(cell.type()) : ScenarioBuilder.of(qp(A, cell.type())))
                .then(bring(A, cell.from()), modify)
                .query(A);
        catalogue.add(
                Catalogue.id("transition", cell.type(), cell.from() + "-" + cell.to(), variant),
                cell.type() + " " + cell.from() + " -> " + cell.to() + " with " + with,
                resets ? builder.reuse() : builder);
    }
}
