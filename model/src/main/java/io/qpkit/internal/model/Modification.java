package io.qpkit.internal.model;

import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.rules.RangeRule;
import io.qpkit.internal.rules.RuleTables;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.Migration;
import io.qpkit.model.internal.transport.StateChanges;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import java.util.List;

/** What an accepted modify does. {@code misled} says that its {@code cur_qp_state} was untrue. */
record Modification(Context context, int index, QpAttr attr, AttrMask mask, QpState to, boolean misled) {
    static boolean isMasked(RangeRule range) {
        return range.rule().admits(Outcome.MASKED.outcome());
    }

    List<DeviceState> applyTo(DeviceState world) {
        Rule reason = context.rule(RuleId.TRANSITION_NEW_STATE);
        QpState from = world.qp(index).state();
        if (to == QpState.RESET) {
            return mask.has(Attr.STATE)
                    ? StateChanges.reset(context, world, index, RuleId.RESET_DISCARDS)
                    : List.of(world);
        }
        if (to == QpState.ERR && from != QpState.ERR) {
            return StateChanges.enterErr(context, world, index, reason, false);
        }
        DeviceState moved =
                migrated(world.change(index, qp -> stored(qp.with(qp.control().entering(to, reason, false)))));
        if (from == QpState.RTS && to == QpState.SQD) {
            return StateChanges.startDrain(context, moved, index);
        }
        return List.of(from == QpState.SQD && to == QpState.RTS ? StateChanges.resume(moved, index) : moved);
    }

    private QueuePair stored(QueuePair qp) {
        QpAttr attrs = to == QpState.RTS
                ? qp.control().attrs().without(QpField.EN_SQD_ASYNC_NOTIFY)
                : qp.control().attrs();
        for (QpField field : QpField.values()) {
            if (mask.has(field.selectedBy())) {
                attrs = attrs.with(field, attr.get(field));
            }
        }
        if (mask.has(Attr.AV)) {
            attrs = attrs.withAhAttr(attr.ahAttr().orElse(AddressChecks.ZEROED));
        }
        if (mask.has(Attr.ALT_PATH)) {
            attrs = attrs.withAltAhAttr(attr.altAhAttr().orElse(AddressChecks.ZEROED));
        }
        boolean unsound = misled
                || qp.control().is(Control.Flag.UNSOUND)
                || attrs.get(QpField.PATH_MTU) > context.device().limit(Limit.ACTIVE_MTU);
        for (RangeRule range : RuleTables.of(context.laws().book()).ranges()) {
            for (QpField field : range.fields()) {
                if (attrs.has(field) && !range.holds(attrs.get(field), context.device())) {
                    attrs = isMasked(range)
                            ? attrs.with(field, attrs.get(field) & range.max().on(context.device()))
                            : attrs.without(field);
                    unsound |= !isMasked(range);
                }
            }
        }
        TransportState link = mask.has(Attr.SQ_PSN) ? qp.link().withSendPsn((int) attr.get(QpField.SQ_PSN)) : qp.link();
        Control control = qp.control().withAttrs(attrs).with(Control.Flag.UNSOUND, unsound);
        if (mask.has(Attr.MAX_DEST_RD_ATOMIC) && !link.fetched().isEmpty()) {
            control = control.with(Control.Flag.DEPTH_SET_ANEW, true);
            link = link.withFetched(List.of());
        }
        return qp.with(control).with(mask.has(Attr.RQ_PSN) ? link.withRecvPsn((int) attr.get(QpField.RQ_PSN)) : link);
    }

    private DeviceState migrated(DeviceState world) {
        if (!mask.has(Attr.PATH_MIG_STATE) || !context.device().has(Feature.PATH_MIGRATION)) {
            return world;
        }
        MigState wanted = MigState.ofCode(attr.get(QpField.PATH_MIG_STATE)).orElse(null);
        if (wanted == null) {
            return world.beyondTheRules("a QP accepted a path_mig_state that names no state");
        }
        return wanted == MigState.MIGRATED && world.qp(index).link().mig() == MigState.ARMED
                ? Migration.migrate(world, index, RuleId.MIGRATION_LOCAL_EVENT)
                : world.changeLink(index, link -> link.withMig(wanted));
    }
}
