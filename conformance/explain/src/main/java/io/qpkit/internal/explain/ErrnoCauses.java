package io.qpkit.internal.explain;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.rules.RangeRule;
import io.qpkit.internal.rules.RuleTables;
import io.qpkit.rules.Level;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What gives a modify an errno: the rules that are refused with it, then what Linux and its drivers add. */
final class ErrnoCauses {
    private final RuleBook rules;
    private final Explainer explainer;

    ErrnoCauses(RuleBook rules, Explainer explainer) {
        this.rules = rules;
        this.explainer = explainer;
    }

    Answer of(Errno errno, @Nullable Question question, Port.@Nullable LinkLayer link) {
        Advice advice = new Advice(rules);
        AttrMask mask = question == null ? AttrMask.ALL : question.mask();
        boolean roce = link != Port.LinkLayer.INFINIBAND;
        TextBlock block = new TextBlock()
                .line(errno + " (" + errno.code() + ") from ibv_modify_qp"
                        + (question == null
                                ? ""
                                : ", " + question.type() + " " + question.from() + " -> " + question.to()));
        List<Rule> ruled = rulesOf(mask, question).stream()
                .filter(rule ->
                        rule.errnos().contains(errno) && (roce || !rule.id().equals(RuleId.AV_ROCE_GRH.id())))
                .toList();
        List<Advice.Suspect> suspects = new ArrayList<>(Seq.map(
                ruled,
                rule -> new Advice.Suspect(
                        TextBlock.cite(rule),
                        rule.id().startsWith("transition.") && rule.level() == Level.MUST
                                ? "qpkit explain with --type, --from, --to and --mask judges the mask."
                                : RuleTables.of(rules).ranges().stream()
                                        .filter(range -> range.rule() == rule)
                                        .findFirst()
                                        .map(range -> bounds(range, mask))
                                        .orElseGet(() -> advice.mend(rule)),
                        rule.source())));
        if (question != null && question.to() == QpState.SQD && errno.equals(Errno.EINVAL)) {
            suspects.add(new Drivers(rules).noSqd());
        }
        suspects.addAll(advice.suspects(Advice.MODIFY, errno, mask, roce));
        suspects.forEach(block::add);
        if (suspects.isEmpty()) {
            block.field(
                    "unknown",
                    "neither a rule nor Linux's core gives it here, so it is the driver's or the firmware's; see the kernel's log");
        }
        return new Answer(
                block.lines(),
                Answer.facts(
                        "errno",
                        Answer.facts(
                                "name",
                                errno.toString(),
                                "code",
                                errno.code(),
                                "causes",
                                Seq.map(
                                        suspects,
                                        each -> Answer.facts(
                                                "cause",
                                                each.cause(),
                                                "check",
                                                each.check(),
                                                "source",
                                                each.source())))),
                false);
    }

    private static String bounds(RangeRule range, AttrMask mask) {
        return range.fields().stream()
                        .filter(field -> mask.has(field.selectedBy()))
                        .map(QpField::cName)
                        .collect(Collectors.joining(", "))
                + ": " + range.min() + " to " + range.max() + ".";
    }

    private List<Rule> rulesOf(AttrMask mask, @Nullable Question question) {
        List<Rule> found = new ArrayList<>();
        if (question == null) {
            Stream.of(RuleId.TRANSITION_INVALID, RuleId.TRANSITION_REQUIRED, RuleId.TRANSITION_FORBIDDEN)
                    .forEach(ruleId -> found.add(rules.rule(ruleId.id())));
        }
        explainer.values(mask).stream()
                .map(Explanation.ValueRule::rule)
                .filter(rule -> rule.outcomes().isEmpty() || rule.admits(Outcome.REFUSED.outcome()))
                .forEach(found::add);
        if (mask.has(Attr.QKEY)) {
            found.add(rules.rule(RuleId.TRANSITION_PRIVILEGED_QKEY.id()));
        }
        if (mask.has(Attr.ALT_PATH)) {
            found.add(rules.rule(RuleId.AV_ALT_PATH_UNSUPPORTED.id()));
        }
        return found;
    }
}
