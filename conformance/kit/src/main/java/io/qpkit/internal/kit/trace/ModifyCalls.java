package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.Advice;
import io.qpkit.internal.explain.ExplanationText;
import io.qpkit.internal.explain.Problem;
import io.qpkit.internal.explain.Question;
import io.qpkit.internal.explain.ValueChecks;
import io.qpkit.internal.kit.trace.TraceFinding.Kind;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RefusalReason;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.trace.Entry;
import io.qpkit.rules.Rule;
import io.qpkit.rules.TransitionTable;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges modifies, and follows each QP's state. */
final class ModifyCalls {
    static final String RDMA_CM =
            "rdma_cm may have the kernel modify them, which a trace cannot show, so no call is held against their states";

    private final TracedProcess process;
    private final Counsel counsel;
    private final Connections connections;

    ModifyCalls(TracedProcess process, Connections connections) {
        this.process = process;
        this.counsel = process.counsel;
        this.connections = connections;
    }

    /** Takes note of a state that libibverbs has, and that no traced modify need have set. */
    void observe(TracedQp qp, @Nullable QpState state) {
        if (state == qp.state) {
            return;
        }
        if (state == QpState.SQE && qp.type == QpType.RC) {
            counsel.breach(
                    counsel.laws().rule(RuleId.ERROR_RC_NEVER_SQE),
                    "ERR",
                    process.place,
                    () -> "ibv_query_qp " + qp + ": SQE");
        }
        if (state == QpState.ERR || state == QpState.SQE) {
            qp.fault = qp.fault == null ? process.place : qp.fault;
        } else if (!qp.movedUnseen) {
            qp.movedUnseen = true;
            process.unknown(
                    "how " + qp + " went from " + qp.state + " to " + Objects.toString(state, "an unknown state"),
                    "no traced modify did it; the kernel or a vendor's library can, so no call is held against its state from here on");
        }
        qp.state = state == null ? qp.state : state;
    }

    void judge(TracedQp qp, Entry.QpModified modify) {
        if (modify.byRdmaCm() && !qp.movedUnseen) {
            qp.movedUnseen = true;
            process.unknown("the states of rdma_cm's QPs", RDMA_CM);
        }
        observe(qp, modify.state());
        Question question = question(qp, modify);
        int port = port(qp, modify);
        List<Problem> problems = question == null ? List.of() : problems(qp, question, modify, port);
        Errno refusal = modify.refusal();
        if (refusal != null) {
            refused(qp, modify, question, problems, refusal);
            return;
        }
        if (question != null) {
            accepted(qp, question, problems);
        }
        Entry.PortSeen seen = qp.device.port(port);
        if (modify.mask().has(Attr.AV) && seen != null && !seen.active()) {
            counsel.findings()
                    .add(
                            Kind.NOTE,
                            seen,
                            process.place,
                            () -> "port " + port + " of " + qp.device.name() + " is not active",
                            sheet -> sheet.field("warning", "nothing that " + qp + " sends will arrive until it is"));
        }
    }

    /** For a modify that was accepted. */
    void apply(TracedQp qp, Entry.QpModified modify) {
        QpState to = modify.attr().state().orElse(qp.state);
        if (to == QpState.RESET || (to == QpState.RTS && modify.mask().has(Attr.STATE))) {
            qp.fault = null;
        }
        qp.state = to;
        if (to == QpState.RESET) {
            qp.end = null;
        } else if (qp.type == QpType.RC || qp.type == QpType.UC) {
            if (qp.end == null) {
                qp.end = new End(qp, qp.type, process.regions, process.place, process.ns);
                connections.add(qp.end);
            }
            qp.end.apply(modify, qp.device, process.place);
        }
    }

    /** Null where the table does not apply, or a state has no name. */
    private static @Nullable Question question(TracedQp qp, Entry.QpModified modify) {
        AttrMask mask = modify.mask();
        QpState from = mask.has(Attr.CUR_STATE) ? modify.attr().curState().orElse(null) : modify.state();
        QpState to = mask.has(Attr.STATE) ? modify.attr().state().orElse(null) : from;
        if (qp.type == null || from == null || to == null || !qp.device.followsTheRules()) {
            return null;
        }
        // As modify_qp_mask in Linux's core/uverbs_cmd.c.
        AttrMask ignored =
                switch (qp.type) {
                    case XRC_INI -> AttrMask.of(Attr.MAX_DEST_RD_ATOMIC, Attr.MIN_RNR_TIMER);
                    case XRC_TGT -> AttrMask.of(Attr.MAX_QP_RD_ATOMIC, Attr.RETRY_CNT, Attr.RNR_RETRY);
                    default -> AttrMask.NONE;
                };
        return new Question(qp.type, from, to, mask.without(ignored));
    }

    private static int ownPort(TracedQp qp) {
        return qp.end == null ? 0 : (int) qp.end.attr.get(QpField.PORT_NUM);
    }

    private static int port(TracedQp qp, Entry.QpModified modify) {
        return modify.attr()
                .ahAttr()
                .map(AhAttr::portNum)
                .orElse(modify.mask().has(Attr.PORT) ? (int) modify.attr().get(QpField.PORT_NUM) : ownPort(qp));
    }

    private static List<Problem> problems(TracedQp qp, Question question, Entry.QpModified modify, int port) {
        ValueChecks checks = qp.device.checks(port);
        if (checks == null) {
            return List.of();
        }
        List<Problem> problems = checks.modify(
                question.type(), qp.state, ownPort(qp), modify.attr(), question.mask(), modify.overflows());
        int alternate = modify.attr().altAhAttr().map(AhAttr::portNum).orElse(port);
        // Another port has another GID table, and may have another link layer.
        return alternate == port || qp.device.port(alternate) == null
                ? problems
                : problems.stream()
                        .filter(problem -> !problem.cause().startsWith("alt_"))
                        .toList();
    }

    private void refused(
            TracedQp qp, Entry.QpModified modify, @Nullable Question question, List<Problem> problems, Errno errno) {
        AttrMask mask = modify.mask();
        boolean nameless = mask.has(Attr.STATE) && modify.attr().state().isEmpty();
        QpState to = modify.attr().state().orElse(qp.state);
        Place fault = to == QpState.RESET || to == QpState.ERR ? null : qp.fault;
        counsel.findings()
                .add(
                        Kind.REFUSED,
                        List.of(
                                Objects.requireNonNullElse(question, mask),
                                errno,
                                fault == null,
                                Seq.map(problems, Problem::basis)),
                        process.place,
                        () -> "ibv_modify_qp " + qp + ", " + qp.state + " -> " + (nameless ? "?" : to) + ": "
                                + Counsel.text(errno),
                        sheet -> {
                            sheet.field("mask", mask.toString());
                            boolean wrongMask = question != null
                                    && !question.isOk(counsel.laws().book().transitions());
                            if (nameless) {
                                sheet.field("cause", "qp_state is none of IBV_QPS_RESET to IBV_QPS_ERR");
                            }
                            if (fault != null) {
                                sheet.field(
                                                "cause",
                                                "a fault has moved the QP out of its working state, as " + fault
                                                        + " shows")
                                        .field(
                                                "mend",
                                                "From ERR a QP can only go to RESET, and from there be connected again.");
                            }
                            if (question != null && wrongMask) {
                                sheet.add(ExplanationText.reasons(
                                        counsel.explainer().explain(question)));
                                if (qp.movedUnseen) {
                                    sheet.field(
                                            "unknown",
                                            "whether the QP was still in " + qp.state
                                                    + ", since the trace may lack some of its modifies");
                                }
                            }
                            counsel.describeRefusal(
                                    sheet,
                                    nameless || fault != null || wrongMask,
                                    errno,
                                    problems,
                                    suspects(qp, modify, to, errno));
                        });
    }

    private List<Advice.Suspect> suspects(TracedQp qp, Entry.QpModified modify, QpState to, Errno errno) {
        List<Advice.Suspect> suspects =
                counsel.advice().suspects(Advice.MODIFY, errno, modify.mask(), qp.device.isRoce(port(qp, modify)));
        if (to == QpState.SQD) {
            suspects = Seq.concat(List.of(counsel.drivers().noSqd()), suspects);
        }
        if (qp.state == QpState.SQD) {
            Rule rule = counsel.laws().rule(RuleId.SQD_MODIFY_WHILE_DRAINING);
            suspects = Seq.append(
                    suspects,
                    new Advice.Suspect(
                            "The QP is still draining.",
                            "ibv_query_qp shows sq_draining = 0 first.",
                            "rule " + rule.id()));
        }
        return Seq.append(
                suspects,
                new Advice.Suspect(
                        "The device breaks the rule that a legal modify is accepted.",
                        "qpkit judge --save writes the calls as a scenario, for qpkit replay on this device.",
                        "rule " + RuleId.TRANSITION_ACCEPTED.id()));
    }

    private void accepted(TracedQp qp, Question question, List<Problem> problems) {
        Supplier<String> title =
                () -> "ibv_modify_qp " + qp + ", " + question.from() + " -> " + question.to() + ": accepted";
        problems.forEach(problem -> counsel.accepted(problem, process.place, title));
        TransitionTable table = counsel.laws().book().transitions();
        if (question.isOk(table)) {
            if (question.from() == QpState.RTS && question.to() == QpState.SQD) {
                counsel.findings()
                        .add(
                                Kind.NOTE,
                                Feature.SQD,
                                process.place,
                                title,
                                sheet -> sheet.field(
                                        "warning",
                                        "there is no SQD on "
                                                + String.join(
                                                        ", ", counsel.drivers().lacking(Feature.SQD))));
            }
            return;
        }
        if (!qp.isFullyKnown() || qp.fault != null) {
            process.unknown(
                    title.get(),
                    "the table does not allow it, but the QP may have been in another state, or be of a kind with rules of its own");
        } else if (question.from() == QpState.RESET && question.to() == QpState.ERR) {
            RefusalReason ground = new RefusalReason(
                    counsel.laws().rule(RuleId.TRANSITION_RESET_TO_ERR),
                    "the QP is in RESET",
                    Outcome.ACCEPTED.outcome());
            counsel.accepted(counsel.problem(ground), process.place, title);
        } else {
            counsel.findings()
                    .add(
                            Kind.BREACH,
                            question,
                            process.place,
                            title,
                            sheet -> sheet.field("expected", "EINVAL")
                                    .field("mask", question.mask().toString())
                                    .add(ExplanationText.reasons(
                                            counsel.explainer().explain(question))));
        }
    }
}
