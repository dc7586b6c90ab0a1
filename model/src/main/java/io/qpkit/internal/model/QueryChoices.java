package io.qpkit.internal.model;

import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.model.internal.transport.Context;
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
record QueryChoices(Context context, QueuePair qp, QpAttr answer) {
    private static final Set<QpField> PSNS = Set.of(QpField.SQ_PSN, QpField.RQ_PSN);
    private static final Set<QpField> SETTINGS = Set.of(
            QpField.PORT_NUM,
            QpField.QKEY,
            QpField.DEST_QP_NUM,
            QpField.TIMEOUT,
            QpField.RETRY_CNT,
            QpField.RNR_RETRY,
            QpField.MIN_RNR_TIMER);

    /** A choice that its rule does not admit breaks the rule. */
    record Choice(RuleId law, Outcome way) {}

    List<Choice> all() {
        List<Choice> choices = new ArrayList<>();
        QpAttr set = qp.control().attrs();
        if (qp.state() == QpState.RESET) {
            afterReset(choices);
        } else if (qp.state() != QpState.ERR) {
            paths(set, choices);
        }
        // One state is enough to tell, and most queries are spared the note.
        if (qp.state() == QpState.RTS) {
            answer.curState().ifPresent(state -> choices.add(exactIf(state == qp.state(), RuleId.QUERY_CUR_STATE)));
        }
        sendPsn(choices);
        return choices;
    }

    private void paths(QpAttr set, List<Choice> choices) {
        set.ahAttr()
                .ifPresent(wanted -> answer.ahAttr()
                        .filter(found -> wanted.sl() != 0 || found.sl() != 0)
                        .ifPresent(
                                found -> choices.add(exactIf(found.sl() == wanted.sl(), RuleId.QUERY_SERVICE_LEVEL))));
        if (set.get(QpField.ALT_TIMEOUT) != 0
                && answer.has(QpField.ALT_TIMEOUT)
                && context.device().has(Feature.PATH_MIGRATION)) {
            choices.add(
                    exactIf(answer.get(QpField.ALT_TIMEOUT) == set.get(QpField.ALT_TIMEOUT), RuleId.QUERY_ALT_TIMEOUT));
        }
    }

    private void afterReset(List<Choice> choices) {
        if (qp.type() != QpType.RC || !qp.control().is(Control.Flag.REUSED)) {
            return;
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
        (kept.isEmpty() ? List.of(Outcome.CLEAR) : kept)
                .forEach(way -> choices.add(new Choice(RuleId.QUERY_AFTER_RESET, way)));
    }

    /** Only while sends are held in SQD does the answer depend on no timing. */
    private void sendPsn(List<Choice> choices) {
        if (qp.state() != QpState.SQD
                || qp.control().is(Control.Flag.DRAINING)
                || qp.sends().isEmpty()
                || qp.sends().get(0).wasRetried()
                || qp.type().isDatagram()
                || !answer.has(QpField.SQ_PSN)) {
            return;
        }
        int ahead = TransportState.distance(qp.link().sendPsn(), (int) answer.get(QpField.SQ_PSN));
        int held = qp.sends().stream()
                .mapToInt(send -> send.request().packets(context.mtu(qp)))
                .sum();
        choices.add(new Choice(
                RuleId.QUERY_SQ_PSN, ahead == 0 ? Outcome.SENT : ahead == held ? Outcome.POSTED : Outcome.OTHER));
    }

    private boolean showsAny(Set<QpField> fields) {
        return fields.stream().anyMatch(field -> answer.get(field) != 0);
    }

    private static Choice exactIf(boolean exact, RuleId law) {
        return new Choice(law, exact ? Outcome.EXACT : Outcome.OTHER);
    }
}
