package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.rules.RangeRule;
import io.qpkit.internal.rules.RuleTables;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.StateChanges;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import io.qpkit.rules.TransitionTable;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Whether a modify had to be accepted or refused. */
final class ModifyJudge {
    private final Context context;
    private final DeviceState world;
    private final QueuePair qp;
    private final QpAttr attr;
    private final AttrMask mask;
    private final @Nullable Errno refusal;
    private final Admission admission;

    /** The state for which the table is read. */
    private final QpState from;

    private final QpState to;

    ModifyJudge(Context context, DeviceState world, Observation.QpModified modified) {
        this.context = context;
        this.world = world;
        this.qp = world.qp(modified.qp());
        this.attr = modified.attr();
        this.mask = modified.mask();
        this.refusal = modified.refusal();
        this.admission = new Admission(context.laws(), RuleId.TRANSITION_ACCEPTED);
        this.from = mask.has(Attr.CUR_STATE) ? attr.curState().orElse(QpState.RESET) : qp.state();
        this.to = mask.has(Attr.STATE) ? attr.state().orElse(QpState.RESET) : from;
    }

    Ruling judge() {
        if (namesAnotherPort()) {
            return Ruling.beyond(world, "a modify names a port other than the one under test");
        }
        if (from == QpState.RESET && to == QpState.ERR && mask.equals(AttrMask.of(Attr.STATE))) {
            return resetToErr();
        }
        Ruling ruling = admission().judge(world, refusal);
        return refusal != null ? ruling.map(this::markRefused) : ruling.branch(this::apply);
    }

    private List<DeviceState> apply(DeviceState accepted) {
        boolean misled = from != qp.state();
        List<DeviceState> entered = new Modification(context, qp.index(), attr, mask, to, misled).applyTo(accepted);
        if (!misled || mask.has(Attr.STATE)) {
            return entered;
        }
        return Seq.concat(
                entered,
                Seq.flatMap(
                        accepted.taking(context.laws().note(RuleId.TRANSITION_CUR_STATE_UNTRUE, Outcome.IGNORED)),
                        new Modification(context, qp.index(), attr, mask, qp.state(), true)::applyTo));
    }

    Admission admission() {
        checkTable();
        checkRanges();
        checkPaths();
        return admission
                .latitude(
                        mask.has(Attr.QKEY) && (int) attr.get(QpField.QKEY) < 0 && qp.type() == QpType.UD,
                        RuleId.TRANSITION_PRIVILEGED_QKEY,
                        "the Q_Key is privileged")
                .latitude(from != qp.state(), RuleId.TRANSITION_CUR_STATE_UNTRUE, "the QP is in " + qp.state())
                .latitude(
                        qp.control().is(Control.Flag.DRAINING) && to != QpState.ERR,
                        RuleId.SQD_MODIFY_WHILE_DRAINING,
                        "the QP is draining");
    }

    private DeviceState markRefused(DeviceState each) {
        return each.change(qp.index(), own -> own.with(Control.Flag.REFUSED, true));
    }

    private Ruling resetToErr() {
        Rule rule = context.rule(RuleId.TRANSITION_RESET_TO_ERR);
        if (refusal != null) {
            return admission
                    .latitude(rule, "", Outcome.ACCEPTED)
                    .judge(world, refusal)
                    .map(this::markRefused);
        }
        List<DeviceState> worlds = Seq.concat(
                Seq.flatMap(
                        world.taking(RuleHit.of(rule, Outcome.ACCEPTED)),
                        each -> StateChanges.enterErr(context, each, qp.index(), rule, false)),
                world.taking(RuleHit.of(rule, Outcome.IGNORED)));
        return worlds.isEmpty() ? new Ruling.Objection(rule, "a refusal") : new Ruling.Holds(worlds);
    }

    private void checkTable() {
        TransitionTable table = context.laws().book().transitions();
        if (table.isOk(qp.type(), from, to, mask.bits())) {
            admission.latitude(
                    qp.type() == QpType.UC && from == QpState.SQD && mask.has(Attr.AV),
                    RuleId.TRANSITION_AV_ADDS_PORT,
                    "AV implies PORT");
            return;
        }
        Cell cell = table.cell(qp.type(), from, to);
        String name = qp.type() + " " + from + " -> " + to;
        AttrMask missing = cell.required().without(mask);
        AttrMask extra = mask.without(cell.maximal());
        admission
                .mustRefuse(!cell.valid(), RuleId.TRANSITION_INVALID, name + " is no transition")
                .mustRefuse(
                        mask.has(Attr.CUR_STATE) && !table.allowsCurState(from),
                        RuleId.TRANSITION_CUR_STATE,
                        "IBV_QP_CUR_STATE is not allowed in " + from)
                .mustRefuse(!missing.isEmpty(), RuleId.TRANSITION_REQUIRED, name + " requires " + missing)
                .mustRefuse(!extra.isEmpty(), RuleId.TRANSITION_FORBIDDEN, name + " does not allow " + extra)
                .choosesErrno(extra.has(Attr.RATE_LIMIT), RuleId.TRANSITION_RATE_LIMIT_ERRNO);
    }

    private void checkRanges() {
        for (RangeRule range : RuleTables.of(context.laws().book()).ranges()) {
            for (QpField field : range.fields()) {
                if (mask.has(field.selectedBy()) && !range.holds(attr.get(field), context.device())) {
                    String why = field.cName() + "=" + attr.get(field) + " is outside "
                            + range.min().on(context.device()) + " to "
                            + range.max().on(context.device());
                    admission.latitude(
                            range.rule(), why, Modification.isMasked(range) ? Outcome.MASKED : Outcome.ACCEPTED);
                }
            }
        }
    }

    private void checkPaths() {
        DeviceInfo device = context.device();
        if (mask.has(Attr.AV)) {
            AddressChecks.apply(admission, device, attr.ahAttr().orElse(AddressChecks.ZEROED), "ah_attr");
        }
        if (mask.has(Attr.ALT_PATH)) {
            AddressChecks.apply(admission, device, attr.altAhAttr().orElse(AddressChecks.ZEROED), "alt_ah_attr");
        }
        boolean migrates = device.has(Feature.PATH_MIGRATION);
        admission.latitude(
                migrates && mask.has(Attr.PATH_MIG_STATE) && !migratesInOrder(),
                RuleId.MIGRATION_MODIFY,
                "path_mig_state is " + qp.link().mig());
        admission.latitude(
                (mask.has(Attr.ALT_PATH) || mask.has(Attr.PATH_MIG_STATE))
                        && (!migrates || device.port().linkLayer() == Port.LinkLayer.ETHERNET),
                RuleId.AV_ALT_PATH_UNSUPPORTED,
                "the port has no alternate paths");
    }

    private boolean migratesInOrder() {
        MigState own = qp.link().mig();
        if (attr.get(QpField.PATH_MIG_STATE) == MigState.MIGRATED.code()) {
            return own != MigState.REARM;
        }
        boolean hasAlternate =
                mask.has(Attr.ALT_PATH) || qp.control().attrs().altAhAttr().isPresent();
        return attr.get(QpField.PATH_MIG_STATE) == MigState.REARM.code()
                && own == MigState.MIGRATED
                && hasAlternate
                && from != QpState.RTR
                && to == QpState.RTS;
    }

    private boolean namesAnotherPort() {
        LongPredicate other = port -> AddressChecks.isAnotherPort(context.device(), port);
        return (mask.has(Attr.PORT) && other.test(attr.get(QpField.PORT_NUM)))
                || (mask.has(Attr.AV)
                        && other.test(attr.ahAttr().orElse(AddressChecks.ZEROED).portNum()))
                || (mask.has(Attr.ALT_PATH)
                        && other.test(
                                attr.altAhAttr().orElse(AddressChecks.ZEROED).portNum()));
    }
}
