package io.qpkit.internal.kit.export;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.WcFlag;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The C that ends a reproducer: whether the device does again what broke the rule. C has no model to say what else is legal. */
record FailureCheck(Symbols symbols, Calls calls, String ruleId, ObservedPart part) {
    /** Statements that return from {@code main}. For a call, they follow the call itself. */
    List<String> of(Observation seen) {
        if (seen instanceof Observation.Polled polled) {
            return polled(polled);
        }
        if (seen instanceof Observation.EventsPolled polled) {
            return events(polled);
        }
        if (seen instanceof Observation.QpQueried queried) {
            return lasting("query_qp(" + symbols.of(queried.qp()) + ") && " + queried(queried.attr()));
        }
        if (seen instanceof Observation.SrqQueried queried) {
            return lasting(limit(queried) + " && srq_init.attr.max_wr == "
                    + queried.attr().maxWr());
        }
        if (part instanceof ObservedPart.Octet octet) {
            String read = "*(volatile uint8_t *)(" + symbols.pointer(octet.addr()) + ")";
            // The addresses in a GRH are those of the machine that runs this.
            return lasting(
                    broke(RuleId.UD_GRH)
                            ? read + " == " + Byte.toUnsignedInt(octet.found())
                            : read + " != " + Byte.toUnsignedInt(octet.expected()));
        }
        return verdict(answer(seen));
    }

    /** An earlier answer may be legal alone and be what makes the last one wrong. Without it the bug is not there. */
    List<String> precondition(Observation seen) {
        if (seen instanceof Observation.EventsPolled polled
                && polled.waitedOut()
                && polled.events().isEmpty()
                && polled.notified().isEmpty()) {
            return List.of("if (anything_raised())", "\treturn verdict(0);");
        }
        if (seen instanceof Observation.SrqQueried queried && broke(RuleId.SRQ_LIMIT)) {
            return List.of(
                    "WAIT_FOR(" + limit(queried) + ");",
                    "if (srq_init.attr.srq_limit != " + queried.attr().srqLimit() + ")",
                    "\treturn verdict(0);");
        }
        return List.of();
    }

    private String limit(Observation.SrqQueried queried) {
        return "!ibv_query_srq(" + symbols.of(queried.srq()) + ", &srq_init.attr) && srq_init.attr.srq_limit == "
                + queried.attr().srqLimit();
    }

    private String answer(Observation seen) {
        if (broke(RuleId.DEVICE_ANSWERS)) {
            return "err == EIO";
        }
        int badWr = seen instanceof Observation.SendsPosted sends
                ? sends.badWr()
                : seen instanceof Observation.RecvsPosted receives ? receives.badWr() : 0;
        if (seen.refusal() != null) {
            return "err" + (badWr == 0 && !broke(RuleId.POST_CHAIN_STOPS_AT_BAD_WR) ? "" : " && bad_wr == " + badWr);
        }
        if (seen instanceof Observation.QpCreated created && created.made().handle() != null) {
            Qp qp = created.made().handle();
            QpCap cap = qp.cap();
            if (broke(RuleId.CREATE_CAPACITY_WRITTEN_BACK)) {
                return "!err && qp_init.cap.max_send_wr == " + cap.maxSendWr() + " && qp_init.cap.max_recv_wr == "
                        + cap.maxRecvWr() + " && qp_init.cap.max_send_sge == " + cap.maxSendSge()
                        + " && qp_init.cap.max_recv_sge == " + cap.maxRecvSge();
            }
            if (broke(RuleId.CREATE_QP_NUMBER_ORDINARY)) {
                String own = symbols.of(qp) + "_num";
                return "!err && (" + own + " < 2 || " + own + " > 0xffffff"
                        + symbols.otherQpNumbers(qp).stream()
                                .map(other -> " || " + own + " == " + other)
                                .collect(Collectors.joining())
                        + ")";
            }
        }
        if (broke(RuleId.CREATE_CAPACITY_WRITTEN_BACK) && seen instanceof Observation.CqCreated created) {
            return "!err && " + symbols.of(created.made().handle()) + "->cqe < " + created.cqe();
        }
        if (broke(RuleId.CREATE_CAPACITY_WRITTEN_BACK) && seen instanceof Observation.SrqCreated created) {
            return "!err && (srq_init.attr.max_wr < " + created.maxWr() + " || srq_init.attr.max_sge < "
                    + created.maxSge() + ")";
        }
        return "!err";
    }

    private List<String> polled(Observation.Polled polled) {
        String cq = symbols.of(polled.cq());
        if (!(part instanceof ObservedPart.Entry entry)) {
            return verdict("!take(" + cq + ", 1, 0)");
        }
        Completion wc = polled.completions().get(entry.position());
        String same = "wc.wr_id == " + Symbols.hex(wc.wrId()) + " && wc.status == IBV_WC_" + wc.status();
        if (broke(RuleId.COMPLETION_OWN_CQ)) {
            same += " && wc.qp_num == " + symbols.qpNumber(wc.qpNum());
        }
        if (broke(RuleId.COMPLETION_OPCODE)) {
            same += " && wc.opcode == IBV_WC_" + wc.opcode();
        }
        if (broke(RuleId.COMPLETION_BYTE_LEN)) {
            same += " && wc.byte_len == " + Calls.unsigned(wc.byteLen());
        }
        if (broke(RuleId.COMPLETION_IMMEDIATE) || broke(RuleId.UD_SOURCE)) {
            same += "\n\t\t&& (wc.wc_flags & (IBV_WC_GRH | IBV_WC_WITH_IMM | IBV_WC_WITH_INV)) == ("
                    + Calls.flags(new TreeSet<>(wc.flags()), "IBV_WC_") + ")";
            same += wc.flags().contains(WcFlag.WITH_IMM)
                    ? " && ntohl(wc.imm_data) == " + Calls.unsigned(wc.immData())
                    : "";
            same += broke(RuleId.UD_SOURCE) ? " && wc.src_qp == " + symbols.qpNumber(wc.srcQp()) : "";
        }
        return verdict("take(" + cq + ", " + (entry.position() + 1) + ", BATCH) && " + same);
    }

    private List<String> events(Observation.EventsPolled polled) {
        if (!polled.events().isEmpty()) {
            return verdict("take_event(IBV_EVENT_" + polled.events().get(0).type() + ")");
        }
        return verdict(polled.notified().isEmpty() ? "!anything_raised()" : "take_notification()");
    }

    private String queried(QpAttr attr) {
        if (part instanceof ObservedPart.Member member) {
            return Calls.field(member.field()) + " == " + calls.value(member.field(), attr.get(member.field()));
        }
        if (part instanceof ObservedPart.Route) {
            AhAttr.Grh grh = attr.ahAttr().map(AhAttr::grh).orElse(null);
            return grh == null
                    ? "!attr.ah_attr.is_global"
                    : "attr.ah_attr.grh.flow_label == " + grh.flowLabel() + " && attr.ah_attr.grh.sgid_index == "
                            + grh.sgidIndex()
                            + (grh.dgid().equals(calls.device().port().gid())
                                    ? ""
                                    : " && memcmp(&attr.ah_attr.grh.dgid, &gid, sizeof(gid))");
        }
        return state(attr);
    }

    static String state(QpAttr attr) {
        QpState state = attr.state().orElse(QpState.RESET);
        return "attr.qp_state == IBV_QPS_" + state
                + (state == QpState.SQD ? " && " + (attr.sqDraining() ? "" : "!") + "attr.sq_draining" : "");
    }

    private boolean broke(RuleId rule) {
        return ruleId.equals(rule.id());
    }

    private static List<String> verdict(String condition) {
        return List.of("return verdict(" + condition + ");");
    }

    /** A sound device may show the wrong value for a moment. */
    private static List<String> lasting(String condition) {
        return List.of(
                "for (start_waiting(); waiting();)",
                "\tif (!(" + condition + "))",
                "\t\treturn verdict(0);",
                "return verdict(1);");
    }
}
