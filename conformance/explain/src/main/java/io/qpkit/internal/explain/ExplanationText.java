package io.qpkit.internal.explain;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An explanation as lines for a person to read, and as facts for a script. */
public final class ExplanationText {
    private ExplanationText() {}

    public static List<String> lines(Explanation explanation) {
        Question question = explanation.question();
        Sheet sheet =
                heading(question, !(explanation instanceof Explanation.Legal)).add(reasons(explanation));
        if (explanation instanceof Explanation.Legal legal) {
            addValues(legal.values(), sheet);
        }
        for (Rule rule : explanation.qualifiers()) {
            sheet.line("").line("Devices differ here, by " + Sheet.cite(rule));
            rule.outcomes().forEach(outcome -> sheet.field(outcome.name(), outcome.description()));
        }
        return sheet.lines();
    }

    /** What is wrong with the mask, and how to mend it. */
    public static List<String> reasons(Explanation explanation) {
        Question question = explanation.question();
        Sheet sheet = new Sheet();
        if (explanation instanceof Explanation.WrongMask wrong) {
            addMending(wrong, sheet);
        } else if (explanation instanceof Explanation.NoTransition none) {
            sheet.field("invalid", "no mask takes a QP from " + question.from() + " to " + question.to())
                    .field("", Sheet.cite(none.rule()))
                    .field(
                            "instead",
                            "from " + question.from() + " a modify can go to "
                                    + none.reachable().stream().map(Enum::name).collect(Collectors.joining(", ")))
                    .fields(
                            "route",
                            none.route().isEmpty()
                                    ? List.of("no modify leads to " + question.to()
                                            + "; only a failed send does, and never on RC")
                                    : Seq.map(none.route(), Question::asStep));
        }
        // The table does not ask for STATE, because its callers have by then put the current state in its place.
        if (!question.mask().has(Attr.STATE) && question.from() != question.to()) {
            sheet.field(
                    "note",
                    "without IBV_QP_STATE, ibv_modify_qp ignores qp_state and is judged as " + question.from() + " -> "
                            + question.from());
        }
        return sheet.lines();
    }

    static Sheet heading(Question question, boolean refused) {
        return new Sheet()
                .line(verdict(refused) + ": " + question.type() + " " + question.from() + " -> " + question.to())
                .field("mask", Sheet.withNumber(question.mask()));
    }

    static String verdict(boolean refused) {
        return refused ? "refused" : "ok";
    }

    static Map<String, Object> facts(Explanation explanation) {
        Map<String, Object> facts = explanation.question().facts();
        facts.put("verdict", verdict(!(explanation instanceof Explanation.Legal)));
        List<Rule> broken = List.of();
        if (explanation instanceof Explanation.WrongMask wrong) {
            broken = Seq.map(wrong.objections(), Explanation.Objection::rule);
            AttrMask asked = wrong.question().mask();
            facts.put("missing", Answer.facts(wrong.cell().required().without(asked)));
            facts.put("not_allowed", Answer.facts(asked.without(wrong.mended())));
            if (!wrong.losesItsPoint()) {
                facts.put("would_work", Answer.facts(wrong.mended()));
            }
            facts.put("attributes", Seq.map(wrong.elsewhere(), AttrGuide::facts));
        } else if (explanation instanceof Explanation.NoTransition none) {
            broken = List.of(none.rule());
            facts.put("route", Seq.map(none.route(), Question::facts));
        }
        facts.put("rules", Seq.map(broken, Rule::id));
        facts.put("devices_differ", Seq.map(explanation.qualifiers(), Rule::id));
        return facts;
    }

    private static void addMending(Explanation.WrongMask wrong, Sheet sheet) {
        for (Explanation.Objection objection : wrong.objections()) {
            sheet.field(
                            objection.kind() == Explanation.Objection.Kind.MISSING ? "missing" : "not allowed",
                            objection.bits().toString())
                    .field("", Sheet.cite(objection.rule()));
        }
        if (!wrong.losesItsPoint()) {
            AttrMask asked = wrong.question().mask();
            sheet.line("").field("would work", Sheet.withNumber(wrong.mended()));
            maskField("adds", wrong.mended().without(asked), "", sheet);
            maskField("drops", asked.without(wrong.mended()), ", which this modify then does not set", sheet);
            maskField("may also add", wrong.cell().optional().without(wrong.mended()), "", sheet);
        }
        wrong.elsewhere().forEach(guide -> sheet.add(guide.lines()));
    }

    private static void addValues(List<Explanation.ValueRule> values, Sheet sheet) {
        sheet.line("")
                .line("The mask is legal; values were not checked. "
                        + (values.isEmpty() ? "No rule bounds those that it selects." : "They have to satisfy:"));
        String subject = "";
        for (Explanation.ValueRule value : values) {
            if (!value.subject().equals(subject)) {
                subject = value.subject();
                sheet.line("  " + subject);
            }
            sheet.line("      " + Sheet.cite(value.rule()));
        }
    }

    private static void maskField(String label, AttrMask mask, String remark, Sheet sheet) {
        if (!mask.isEmpty()) {
            sheet.field(label, mask + remark);
        }
    }
}
