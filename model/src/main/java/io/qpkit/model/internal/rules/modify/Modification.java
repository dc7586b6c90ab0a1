package io.qpkit.model.internal.rules.modify;

import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.rules.RangeRule;
import io.qpkit.model.internal.rules.AddressRules;
import io.qpkit.model.internal.rules.event.Drain;
import io.qpkit.model.internal.rules.event.Migration;
import io.qpkit.model.internal.rules.flush.ErrorState;
import io.qpkit.model.internal.rules.flush.Reset;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import java.util.List;

/** What an accepted modify does. {@code unsound} says that it leaves the QP's traffic unknown, whatever its values. */
public record Modification(int index, QpAttr attr, AttrMask mask, QpState to, boolean unsound) {
    private static final List<QpField> FIELDS = List.of(QpField.values());

    /** {@code transition.new-state}: the QP is then in the state that the modify named. */
    public static Rule newState(DeviceState state) {
        return state.rule(RuleId.TRANSITION_NEW_STATE);
    }

    static boolean isMasked(RangeRule range) {
        return range.rule().admits(Outcome.MASKED.outcome());
    }

    List<DeviceState> applyTo(DeviceState state) {
        Rule reason = newState(state);
        QueuePair qp = state.qp(index);
        if (to == QpState.RESET) {
            return mask.has(Attr.STATE) ? Reset.enter(state, index, reason, Reset.discards(state)) : List.of(state);
        }
        if (to == QpState.ERR && qp.state() != QpState.ERR) {
            return ErrorState.enterErr(state, index, reason, false);
        }
        DeviceState moved =
                migrated(state.with(stored(state, qp.with(qp.control().entering(to, reason, false)))));
        if (qp.state() == QpState.RTS && to == QpState.SQD) {
            return Drain.start(moved, index);
        }
        return qp.state() == QpState.SQD && to == QpState.RTS ? Drain.resumes(moved, index) : List.of(moved);
    }

    private QueuePair stored(DeviceState state, QueuePair qp) {
        DeviceInfo device = state.device();
        QpAttr attrs = to == QpState.RTS
                ? qp.control().attrs().without(QpField.EN_SQD_ASYNC_NOTIFY)
                : qp.control().attrs();
        for (QpField field : FIELDS) {
            if (mask.has(field.selectedBy())) {
                // After a modify that should have been refused, a query may show the old value or the new.
                attrs = state.isViolated() ? attrs.without(field) : attrs.with(field, attr.get(field));
            }
        }
        if (mask.has(Attr.AV)) {
            attrs = attrs.withAhAttr(attr.ahAttr().orElse(AddressRules.ZEROED));
        }
        if (mask.has(Attr.ALT_PATH)) {
            attrs = attrs.withAltAhAttr(attr.altAhAttr().orElse(AddressRules.ZEROED));
        }
        boolean unknown =
                unsound || qp.is(Control.Flag.UNSOUND) || attrs.get(QpField.PATH_MTU) > device.limit(Limit.ACTIVE_MTU);
        for (RangeRule range : state.context().rules().ranges()) {
            for (QpField field : range.fields()) {
                if (attrs.has(field) && !range.holds(attrs.get(field), device)) {
                    attrs = isMasked(range)
                            ? attrs.with(field, attrs.get(field) & range.max().on(device))
                            : attrs.without(field);
                    unknown |= !isMasked(range);
                }
            }
        }
        TransportState transport =
                mask.has(Attr.SQ_PSN) ? qp.transport().withSendPsn((int) attr.get(QpField.SQ_PSN)) : qp.transport();
        Control control = qp.control().withAttrs(attrs).with(Control.Flag.UNSOUND, unknown);
        if (mask.has(Attr.MAX_DEST_RD_ATOMIC) && !transport.fetched().isEmpty()) {
            control = control.with(Control.Flag.DEPTH_SET_ANEW, true);
            transport = transport.withFetched(List.of());
        }
        return qp.with(control)
                .with(mask.has(Attr.RQ_PSN) ? transport.withRecvPsn((int) attr.get(QpField.RQ_PSN)) : transport);
    }

    private DeviceState migrated(DeviceState state) {
        if (!mask.has(Attr.PATH_MIG_STATE) || !state.device().has(Feature.PATH_MIGRATION)) {
            return state;
        }
        return MigState.ofCode(attr.get(QpField.PATH_MIG_STATE))
                .map(wanted -> Migration.localEvent(state, index, wanted))
                .orElseGet(() -> state.beyondTheRules("a QP accepted a path_mig_state that names no state"));
    }
}
