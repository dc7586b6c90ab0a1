package io.qpkit.internal.explain;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.rules.Names;
import io.qpkit.rules.Cell;
import io.qpkit.rules.InputException;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The answers that need no values: a mask, a cell, an attribute, an errno, a rule, a status or an event. */
public final class Topics {
    private final RuleBook rules;
    private final Explainer explainer;
    private final Definitions definitions;

    public Topics(RuleBook rules) {
        this.rules = rules;
        this.explainer = new Explainer(rules);
        this.definitions = new Definitions(rules);
    }

    public Explanation explain(Question question) {
        return explainer.explain(question);
    }

    public Answer mask(Question question) {
        Explanation explanation = explain(question);
        return new Answer(
                ExplanationText.lines(explanation),
                ExplanationText.facts(explanation),
                !(explanation instanceof Explanation.Legal));
    }

    /** Without the rules for the values, which the answer about an errno lists. */
    public Answer legalMask(Question question) {
        return new Answer(
                ExplanationText.heading(question, false).lines(), ExplanationText.facts(explain(question)), false);
    }

    public Answer cell(Cell cell) {
        Question least = new Question(cell.type(), cell.from(), cell.to(), cell.minimal());
        if (!cell.valid()) {
            return mask(least);
        }
        TextBlock block = new TextBlock()
                .line(cell.type() + " " + cell.from() + " -> " + cell.to())
                .field("required", TextBlock.withNumber(cell.minimal()))
                .field("optional", cell.optional().isEmpty() ? "nothing" : TextBlock.withNumber(cell.optional()));
        return new Answer(
                block.lines(),
                Answer.facts(
                        "type",
                        cell.type().name(),
                        "from",
                        cell.from().name(),
                        "to",
                        cell.to().name(),
                        "verdict",
                        "ok",
                        "required",
                        Answer.facts(cell.minimal()),
                        "optional",
                        Answer.facts(cell.optional())),
                false);
    }

    /** With no type, for each of those that programs mostly use and that takes the attribute. */
    public Answer attributes(List<Attr> attrs, @Nullable QpType type, QpState state) {
        TextBlock block = new TextBlock();
        List<AttrGuide> guides = new ArrayList<>();
        for (Attr attr : attrs) {
            List<AttrGuide> all = Seq.map(
                    type == null ? List.of(QpType.RC, QpType.UC, QpType.UD, QpType.RAW_PACKET) : List.of(type),
                    each -> explainer.guide(each, state, attr));
            List<AttrGuide> taking =
                    all.stream().filter(guide -> !guide.cells().isEmpty()).toList();
            for (AttrGuide guide : taking.isEmpty() ? all.subList(0, 1) : taking) {
                block.line("IBV_QP_" + attr + " on " + guide.type() + ", from " + state)
                        .add(guide.lines());
                guides.add(guide);
            }
        }
        return new Answer(block.lines(), Answer.facts("attributes", Seq.map(guides, AttrGuide::facts)), false);
    }

    /** What gives a modify the errno: one with that question's mask or, with none, any. */
    public Answer errno(Errno errno, @Nullable Question question, Port.@Nullable LinkLayer link) {
        return new ErrnoCauses(rules, explainer).of(errno, question, link);
    }

    /** Whatever the word names. */
    public Answer lookUp(String word) {
        String name = Spelling.bare(word).toUpperCase(Locale.ROOT);
        if (Spelling.number(name).isPresent()) {
            throw new InputException(
                    "'" + word + "' could be a status, an event or an errno; give --status, --event or --errno");
        }
        if (word.contains(".") && !name.startsWith("IB")) {
            return definitions.rule(rules.rule(word.strip().toLowerCase(Locale.ROOT)));
        }
        Optional<Attr> attr = Names.ATTRS.find(name);
        Optional<Errno> errno = Names.ERRNOS.find(name);
        if (attr.isPresent() || errno.isPresent()) {
            return attr.isPresent()
                    ? attributes(List.of(attr.get()), null, QpState.RTS)
                    : errno(errno.get(), null, null);
        }
        return definitions.statusOrEvent(word);
    }

    public Answer status(String word) {
        return definitions.status(word);
    }

    public Answer event(String word) {
        return definitions.event(word);
    }
}
