package io.qpkit.model.internal.rules.modify;

import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a query shows where verbs promise nothing, and drivers differ. */
record QueryChoices(QueuePair qp, QpAttr answer) {
    private static final Set<QpField> PSNS = Set.of(QpField.SQ_PSN, QpField.RQ_PSN);
    private static final Set<QpField> SETTINGS = Set.of(
            QpField.PORT_NUM,
            QpField.QKEY,
            QpField.DEST_QP_NUM,
            QpField.TIMEOUT,
            QpField.RETRY_CNT,
            QpField.RNR_RETRY,
            QpField.MIN_RNR_TIMER);

    DeviceState record(DeviceState state) {
        return switch (qp.state()) {
            case RESET -> afterReset(state);
            case ERR -> state;
            default -> sqPsn(curState(altTimeout(serviceLevel(state))));
        };
    }

    /** {@code query.cur-state}. One state is enough to tell. */
    private DeviceState curState(DeviceState state) {
        return qp.state() == QpState.RTS && answer.curState().isPresent()
                ? exactIf(state, RuleId.QUERY_CUR_STATE, answer.curState().get() == qp.state())
                : state;
    }

    /** {@code query.service-level} */
    private DeviceState serviceLevel(DeviceState state) {
        AhAttr wanted = qp.control().attrs().ahAttr().orElse(null);
        AhAttr found = answer.ahAttr().orElse(null);
        return wanted == null || found == null || (wanted.sl() == 0 && found.sl() == 0)
                ? state
                : exactIf(state, RuleId.QUERY_SERVICE_LEVEL, found.sl() == wanted.sl());
    }

    /** {@code query.alt-timeout} */
    private DeviceState altTimeout(DeviceState state) {
        int set = qp.attr(QpField.ALT_TIMEOUT);
        return set != 0 && answer.has(QpField.ALT_TIMEOUT) && state.device().has(Feature.PATH_MIGRATION)
                ? exactIf(state, RuleId.QUERY_ALT_TIMEOUT, answer.get(QpField.ALT_TIMEOUT) == set)
                : state;
    }

    /** {@code query.after-reset}: which old values are still shown. */
    private DeviceState afterReset(DeviceState state) {
        if (qp.type() != QpType.RC || !qp.is(Control.Flag.REUSED)) {
            return state;
        }
        List<Outcome> kept = new ArrayList<>();
        if (answer.ahAttr()
                .map(AhAttr::grh)
                .filter(grh -> !grh.dgid().equals(Gid.ZERO))
                .isPresent()) {
            kept.add(Outcome.ADDRESS);
        }
        if (showsAny(PSNS)) {
            kept.add(Outcome.PSNS);
        }
        if (showsAny(SETTINGS)) {
            kept.add(Outcome.SETTINGS);
        }
        DeviceState recorded = state;
        for (Outcome outcome : kept.isEmpty() ? List.of(Outcome.CLEAR) : kept) {
            recorded = choose(recorded, RuleId.QUERY_AFTER_RESET, outcome);
        }
        return recorded;
    }

    /** {@code query.sq-psn}. Only while sends are held in SQD does the answer depend on no timing. */
    private DeviceState sqPsn(DeviceState state) {
        if (qp.state() != QpState.SQD
                || qp.is(Control.Flag.DRAINING)
                || qp.sends().isEmpty()
                || qp.sends().get(0).wasRetried()
                || qp.type().isDatagram()
                || !answer.has(QpField.SQ_PSN)) {
            return state;
        }
        int ahead = TransportState.distance(qp.transport().sendPsn(), (int) answer.get(QpField.SQ_PSN));
        int held = qp.sends().stream()
                .mapToInt(send -> send.request().packets(state.mtu(qp)))
                .sum();
        return choose(
                state, RuleId.QUERY_SQ_PSN, ahead == 0 ? Outcome.SENT : ahead == held ? Outcome.POSTED : Outcome.OTHER);
    }

    private boolean showsAny(Set<QpField> fields) {
        return fields.stream().anyMatch(field -> answer.get(field) != 0);
    }

    private static DeviceState exactIf(DeviceState state, RuleId rule, boolean exact) {
        return choose(state, rule, exact ? Outcome.EXACT : Outcome.OTHER);
    }

    private static DeviceState choose(DeviceState state, RuleId id, Outcome outcome) {
        return state.showing(
                id,
                outcome,
                rule -> Violation.of(rule, "another outcome than '" + outcome.outcome() + "'")
                        .agreeing(2));
    }
}
