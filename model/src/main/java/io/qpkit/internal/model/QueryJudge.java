package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;
import java.util.Optional;

/** Whether a query shows the QP's state and attributes. */
final class QueryJudge {
    private static final int REMOTE_ACCESS =
            Access.bits(List.of(Access.REMOTE_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC));

    private final Context context;
    private final DeviceState world;
    private final QueuePair qp;
    private final Control control;
    private final QpAttr answer;
    private final boolean afterTraffic;

    QueryJudge(Context context, DeviceState world, Observation.QpQueried queried, boolean afterTraffic) {
        this.context = context;
        this.world = world;
        this.qp = world.qp(queried.qp());
        this.control = qp.control();
        this.answer = queried.attr();
        this.afterTraffic = afterTraffic;
    }

    Ruling judge() {
        return state().then(this::draining)
                .then(this::unchanged)
                .then(this::migration)
                .then(this::attributes)
                .then(this::choices)
                .map(each -> each.change(qp.index(), own -> own.with(control.queried(answer))));
    }

    private Ruling state() {
        QpState reported = answer.state().orElse(null);
        boolean faultedRc = qp.type() == QpType.RC && control.is(Control.Flag.FAULTED);
        if (reported == qp.state()) {
            DeviceState noted = world.noting(RuleHit.kept(control.reason()));
            return Ruling.of(faultedRc ? noted.noting(context.laws().kept(RuleId.ERROR_RC_NEVER_SQE)) : noted);
        }
        if (qp.type() == QpType.RC && reported == QpState.SQE) {
            return new Ruling.Objection(context.rule(RuleId.ERROR_RC_NEVER_SQE), "state " + qp.state());
        }
        Rule rule = control.is(Control.Flag.REFUSED) ? context.rule(RuleId.MODIFY_REFUSED_UNCHANGED) : control.reason();
        return new Ruling.Objection(
                rule, "state " + qp.state(), 0, control.is(Control.Flag.FAULTED) && control.seen() == null);
    }

    private Ruling draining(DeviceState each) {
        if (qp.state() != QpState.SQD) {
            return Ruling.of(each);
        }
        boolean draining = control.is(Control.Flag.DRAINING);
        return answer.sqDraining() == draining
                ? kept(each, RuleId.SQD_DRAINS)
                : new Ruling.Objection(context.rule(RuleId.SQD_DRAINS), "sq_draining=" + (draining ? 1 : 0), 1, false);
    }

    private Ruling unchanged(DeviceState each) {
        QpAttr before = control.seen();
        if (!control.is(Control.Flag.REFUSED)) {
            return Ruling.of(each);
        }
        if (before != null) {
            for (QpField field : QpField.values()) {
                if (!movesByItself(field) && before.get(field) != answer.get(field)) {
                    return differs(RuleId.MODIFY_REFUSED_UNCHANGED, field, before.get(field));
                }
            }
            if (!before.ahAttr().equals(answer.ahAttr()) || !before.altAhAttr().equals(answer.altAhAttr())) {
                return objection(RuleId.MODIFY_REFUSED_UNCHANGED, "the address vectors of the query before")
                        .at(new ObservedPart.Route());
            }
        }
        return kept(each, RuleId.MODIFY_REFUSED_UNCHANGED);
    }

    private Ruling migration(DeviceState each) {
        if (!hasAttributes()
                || !context.device().has(Feature.PATH_MIGRATION)
                || !control.attrs().has(QpField.PATH_MIG_STATE)
                || !answer.has(QpField.PATH_MIG_STATE)) {
            return Ruling.of(each);
        }
        return answer.get(QpField.PATH_MIG_STATE) == qp.link().mig().code()
                ? kept(each, RuleId.MIGRATION_STATE)
                : objection(
                                RuleId.MIGRATION_STATE,
                                "path_mig_state=" + qp.link().mig())
                        .at(new ObservedPart.Member(QpField.PATH_MIG_STATE));
    }

    private Ruling attributes(DeviceState each) {
        if (!hasAttributes()) {
            return Ruling.of(each);
        }
        RuleId law = control.is(Control.Flag.REFUSED) ? RuleId.MODIFY_REFUSED_UNCHANGED : RuleId.MODIFY_READS_BACK;
        DeviceState noted = each;
        for (QpField field : QpField.values()) {
            if (control.attrs().has(field) && answer.has(field) && readsBack(field)) {
                Optional<RuleHit> note = compare(field, control.attrs().get(field), answer.get(field));
                if (note.isEmpty()) {
                    return differs(law, field, control.attrs().get(field));
                }
                noted = noted.noting(note.get());
            }
        }
        AhAttr set = control.attrs().ahAttr().orElse(null);
        AhAttr reported = answer.ahAttr().orElse(null);
        return set == null || reported == null || sameRoute(set, reported)
                ? Ruling.of(noted)
                : objection(law, "ah_attr " + set + ", not " + reported).at(new ObservedPart.Route());
    }

    private Ruling choices(DeviceState each) {
        DeviceState noted = each;
        for (QueryChoices.Choice choice : new QueryChoices(context, qp, answer).all()) {
            Optional<RuleHit> note = context.laws().note(choice.law(), choice.way());
            if (note.isEmpty()) {
                return objection(
                        choice.law(), "another outcome than '" + choice.way().outcome() + "'");
            }
            noted = noted.noting(note.get());
        }
        return Ruling.of(noted);
    }

    private Optional<RuleHit> compare(QpField field, long set, long reported) {
        RuleIndex laws = context.laws();
        if ((field == QpField.MAX_RD_ATOMIC || field == QpField.MAX_DEST_RD_ATOMIC) && Long.bitCount(set) != 1) {
            long rounded = Math.max(1, Long.highestOneBit(set) << 1);
            return reported == set || reported == rounded
                    ? laws.note(RuleId.MODIFY_READ_DEPTH_ROUNDING, reported == set ? Outcome.EXACT : Outcome.ROUNDED)
                    : Optional.empty();
        }
        long differing = (set ^ reported) & (field == QpField.QP_ACCESS_FLAGS ? REMOTE_ACCESS : -1);
        long maskable = field == QpField.QP_ACCESS_FLAGS ? set & idleAccess() : 0;
        if ((differing & ~maskable) != 0) {
            return Optional.empty();
        }
        return maskable == 0
                ? Optional.of(laws.kept(RuleId.MODIFY_READS_BACK))
                : laws.note(RuleId.MODIFY_ACCESS_FLAGS_MASKING, differing == 0 ? Outcome.EXACT : Outcome.MASKED);
    }

    /** The access flags that cannot take effect yet. */
    private int idleAccess() {
        if (qp.state() == QpState.INIT) {
            return REMOTE_ACCESS;
        }
        return qp.attr(QpField.MAX_DEST_RD_ATOMIC) == 0 ? REMOTE_ACCESS & ~Access.REMOTE_WRITE.bit() : 0;
    }

    private boolean hasAttributes() {
        return qp.state() != QpState.RESET && qp.state() != QpState.ERR;
    }

    private boolean movesByItself(QpField field) {
        return afterTraffic && (field == QpField.SQ_PSN || field == QpField.RQ_PSN || field == QpField.PATH_MIG_STATE);
    }

    private boolean readsBack(QpField field) {
        return switch (field) {
            // Drivers do not report the first two, and the others have rules of their own.
            case EN_SQD_ASYNC_NOTIFY, RATE_LIMIT, ALT_TIMEOUT, PATH_MIG_STATE -> false;
            case ALT_PKEY_INDEX, ALT_PORT_NUM -> context.device().has(Feature.PATH_MIGRATION);
            // A migration may bring the alternate path's timeout with it.
            case TIMEOUT ->
                !control.attrs().has(QpField.ALT_TIMEOUT)
                        || control.attrs().get(QpField.ALT_TIMEOUT)
                                == control.attrs().get(field);
            case QKEY -> qp.type() == QpType.UD;
            default -> !movesByItself(field);
        };
    }

    /** Drivers fill in or override the other members. */
    private boolean sameRoute(AhAttr set, AhAttr reported) {
        if (context.device().port().linkLayer() == Port.LinkLayer.INFINIBAND && set.dlid() != reported.dlid()) {
            return false;
        }
        AhAttr.Grh wanted = set.grh();
        AhAttr.Grh found = reported.grh();
        return wanted == null
                || (found != null
                        && wanted.dgid().equals(found.dgid())
                        && wanted.sgidIndex() == found.sgidIndex()
                        && (wanted.flowLabel() == 0 || wanted.flowLabel() == found.flowLabel()));
    }

    private Ruling kept(DeviceState each, RuleId law) {
        return Ruling.of(each.noting(context.laws().kept(law)));
    }

    private Ruling differs(RuleId law, QpField field, long expected) {
        return objection(law, field.cName() + "=" + expected + ", not " + answer.get(field))
                .at(new ObservedPart.Member(field));
    }

    private Ruling.Objection objection(RuleId law, String expected) {
        return new Ruling.Objection(context.rule(law), expected, 2, false);
    }
}
