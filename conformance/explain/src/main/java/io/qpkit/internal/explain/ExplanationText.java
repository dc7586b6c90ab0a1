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
        TextBlock block =
                heading(question, !(explanation instanceof Explanation.Legal)).add(reasons(explanation));
        if (explanation instanceof Explanation.Legal legal) {
            addValues(legal.values(), block);
        }
        for (Rule rule : explanation.qualifiers()) {
            block.line("").line("Devices differ here, by " + TextBlock.cite(rule));
            rule.outcomes().forEach(outcome -> block.field(outcome.name(), outcome.description()));
        }
        return block.lines();
    }

    /** What is wrong with the mask, and how to mend it. */
    public static List<String> reasons(Explanation explanation) {
        Question question = explanation.question();
        TextBlock block = new TextBlock();
        if (explanation instanceof Explanation.WrongMask wrong) {
            addMending(wrong, block);
        } else if (explanation instanceof Explanation.NoTransition none) {
            block.field("invalid", "no mask takes a QP from " + question.from() + " to " + question.to())
                    .field("", TextBlock.cite(none.rule()))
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
            block.field(
                    "note",
                    "without IBV_QP_STATE, ibv_modify_qp ignores qp_state and is judged as " + question.from() + " -> "
                            + question.from());
        }
        return block.lines();
    }

    static TextBlock heading(Question question, boolean refused) {
        return new TextBlock()
                .line(verdict(refused) + ": " + question.type() + " " + question.from() + " -> " + question.to())
                .field("mask", TextBlock.withNumber(question.mask()));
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

    private static void addMending(Explanation.WrongMask wrong, TextBlock block) {
        for (Explanation.Objection objection : wrong.objections()) {
            block.field(
                            objection.kind() == Explanation.Objection.Kind.MISSING ? "missing" : "not allowed",
                            objection.bits().toString())
                    .field("", TextBlock.cite(objection.rule()));
        }
        if (!wrong.losesItsPoint()) {
            AttrMask asked = wrong.question().mask();
            block.line("").field("would work", TextBlock.withNumber(wrong.mended()));
            maskField("adds", wrong.mended().without(asked), "", block);
            maskField("drops", asked.without(wrong.mended()), ", which this modify then does not set", block);
            maskField("may also add", wrong.cell().optional().without(wrong.mended()), "", block);
        }
        wrong.elsewhere().forEach(guide -> block.add(guide.lines()));
    }

    private static void addValues(List<Explanation.ValueRule> values, TextBlock block) {
        block.line("")
                .line("The mask is legal; values were not checked. "
                        + (values.isEmpty() ? "No rule bounds those that it selects." : "They have to satisfy:"));
        String subject = "";
        for (Explanation.ValueRule value : values) {
            if (!value.subject().equals(subject)) {
                subject = value.subject();
                block.line("  " + subject);
            }
            block.line("      " + TextBlock.cite(value.rule()));
        }
    }

    private static void maskField(String label, AttrMask mask, String remark, TextBlock block) {
        if (!mask.isEmpty()) {
            block.field(label, mask + remark);
        }
    }
}
