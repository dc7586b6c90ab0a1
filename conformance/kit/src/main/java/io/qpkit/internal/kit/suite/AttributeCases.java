package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.rules.Amount;
import io.qpkit.internal.rules.RangeRule;
import io.qpkit.internal.rules.RuleTables;
import io.qpkit.rules.Cell;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Values at and past the ends of each range, address vectors, and attributes that change on a live QP. */
final class AttributeCases {
    private AttributeCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            for (Cell cell : catalogue.graph().reachableCells(type)) {
                RuleTables.of(catalogue.rules())
                        .ranges()
                        .forEach(range -> range.fields().stream()
                                .filter(field -> cell.maximal().has(field.selectedBy()))
                                .forEach(field -> range(catalogue, cell, range, field)));
                if (cell.maximal().has(Attr.AV)) {
                    addresses(
                            catalogue,
                            Catalogue.id("av", type, cell.from() + "-" + cell.to()),
                            step -> at(cell, step, Attr.AV),
                            Step.of(Verb.MODIFY, A));
                }
            }
            catalogue.add(
                    Catalogue.id("attribute", type, "untrue-cur-state"),
                    type + " in RTS is told that it is in RTR",
                    ScenarioBuilder.of(qp(A, type))
                            .then(up(A), modify(A, QpState.RTS).with(Keys.CUR_STATE, QpState.RTR))
                            .query(A));
            catalogue.add(
                    Catalogue.id("attribute", type, "cur-state-not-in-mask"),
                    "A cur_qp_state that the mask does not select is not looked at",
                    ScenarioBuilder.of(qp(A, type))
                            .then(
                                    up(A),
                                    modify(A, QpState.RTS)
                                            .with(Keys.CUR_STATE, QpState.INIT)
                                            .with(Keys.MASK, AttrMask.of(Attr.STATE)))
                            .query(A));
            catalogue.add(
                    Catalogue.id("attribute", type, "cur-state-only"),
                    type + " in RTR is told, with no new state, that it is in RTS",
                    ScenarioBuilder.of(qp(A, type))
                            .then(bring(A, QpState.RTR), Step.of(Verb.MODIFY, A).with(Keys.CUR_STATE, QpState.RTS))
                            .query(A));
            catalogue.add(
                    Catalogue.id("attribute", type, "cur-state-init"),
                    type + " in RTS is told that it is in INIT",
                    ScenarioBuilder.of(qp(A, type))
                            .then(up(A), modify(A, QpState.INIT).with(Keys.CUR_STATE, QpState.INIT))
                            .query(A));
        }
        addresses(catalogue, "av/handle", step -> ScenarioBuilder.of().then(step), Step.of(Verb.CREATE_AH, "ah"));
        catalogue.add(
                "attribute/ud/controlled-qkey",
                "A QP is given a Q_Key with the high bit set",
                ScenarioBuilder.of(qp(A, QpType.UD))
                        .then(up(A), modify(A, QpState.RTS).with(QpField.QKEY, 0x8000_0007L))
                        .query(A));
        catalogue.add(
                "attribute/rc/service-level",
                "An address vector with a service level",
                ScenarioBuilder.of(qp(A, QpType.RC)).then(bring(A, QpState.RTR).with(Keys.SL, 3)));
        catalogue.add(
                "attribute/rc/read-depth-3",
                "A read depth that is no power of two",
                ScenarioBuilder.of(qp(A, QpType.RC))
                        .then(up(A).with(QpField.MAX_RD_ATOMIC, 3).with(QpField.MAX_DEST_RD_ATOMIC, 3)));
        for (QpType type : List.of(QpType.RC, QpType.UC)) {
            Step write = send(A, WrOpcode.RDMA_WRITE);
            catalogue.add(
                    Catalogue.id("attribute", type, "access-granted-in-rts"),
                    "Access flags that are set in RTS take effect",
                    ScenarioBuilder.pair(type)
                            .then(
                                    up(A),
                                    up(B).with(QpField.QP_ACCESS_FLAGS, 0),
                                    modify(B, QpState.RTS).with(QpField.QP_ACCESS_FLAGS, Access.REMOTE_WRITE.bit()),
                                    write));
            catalogue.add(
                    Catalogue.id("attribute", type, "access-revoked-in-rts"),
                    "Access flags that are cleared in RTS take effect",
                    ScenarioBuilder.connected(type)
                            .then(write)
                            .poll("a.send")
                            .checkMemory()
                            .then(modify(B, QpState.RTS).with(QpField.QP_ACCESS_FLAGS, 0), write));
            catalogue.add(
                    Catalogue.id("attribute", type, "refused-modify-keeps-access"),
                    "Traffic goes on as before after a refused modify",
                    ScenarioBuilder.connected(type)
                            .then(
                                    modify(B, QpState.RTS)
                                            .with(QpField.QP_ACCESS_FLAGS, 0)
                                            .with(QpField.RQ_PSN, 1),
                                    write)
                            .transfer(A, B));
            catalogue.add(
                    Catalogue.id("attribute", type, "psn-high-bits"),
                    "Two ends whose PSNs differ only above bit 23 agree",
                    ScenarioBuilder.pair(type)
                            .then(up(A).with(QpField.SQ_PSN, 0x5a000010), up(B).with(QpField.RQ_PSN, 0x01000010))
                            .transfer(A, B));
        }
    }

    private static void range(Catalogue catalogue, Cell cell, RangeRule range, QpField field) {
        Map<String, Amount> values = new LinkedHashMap<>();
        if (range.min().offset() > 0) {
            values.put("below", range.min().plus(-1));
        }
        // The other ports, and the other entries of the P_Key table, may be down or empty.
        if (range.max().limit() != Limit.PHYS_PORT_CNT && range.max().limit() != Limit.PKEY_TBL_LEN) {
            values.put("least", range.min());
            values.put("most", range.max());
        }
        values.put("above", range.max().plus(1));
        values.put("largest", Amount.of(field.largest()));
        values.forEach((name, value) -> catalogue.add(
                Catalogue.id("range", cell.type(), cell.from() + "-" + cell.to(), field + "-" + name),
                cell.type() + " " + cell.from() + " -> " + cell.to() + " with " + field.cName() + "=" + value,
                at(cell, Step.of(Verb.MODIFY, A).with(Keys.of(field), value), field.selectedBy())));
    }

    private static ScenarioBuilder at(Cell cell, Step modify, Attr attr) {
        return ScenarioBuilder.of(qp(A, cell.type()))
                .then(
                        bring(A, cell.from()),
                        modify.with(Keys.TO, cell.to())
                                .with(Keys.MASK, cell.minimal().with(attr)))
                .query(A);
    }

    private static void addresses(
            Catalogue catalogue, String prefix, Function<Step, ScenarioBuilder> builder, Step step) {
        catalogue.add(
                prefix + "/no-grh", "An address vector without a GRH", builder.apply(step.with(Keys.IS_GLOBAL, false)));
        catalogue.add(
                prefix + "/empty-gid",
                "A source GID index that names an empty entry",
                builder.apply(step.with(Keys.SGID_INDEX, Optional.empty())));
        catalogue.add(
                prefix + "/gid-past-table",
                "A source GID index past the table",
                builder.apply(step.with(Keys.SGID_INDEX, Optional.of(Amount.of(Limit.GID_TBL_LEN)))));
        catalogue.add(prefix + "/port-0", "An address vector on port 0", builder.apply(step.with(Keys.AV_PORT, 0)));
        catalogue.add(
                prefix + "/port-past-last",
                "An address vector past the last port",
                builder.apply(
                        step.with(Keys.AV_PORT, Amount.of(Limit.PHYS_PORT_CNT).plus(1))));
    }
}
