package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.Advice;
import io.qpkit.internal.explain.Drivers;
import io.qpkit.internal.explain.Explainer;
import io.qpkit.internal.explain.Glossary;
import io.qpkit.internal.explain.Problem;
import io.qpkit.internal.explain.Sheet;
import io.qpkit.internal.kit.trace.TraceFinding.Kind;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RefusalReason;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.rules.Level;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Errno;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns what the rules make of a call, and what the device did with it, into a finding. */
record Counsel(
        RuleIndex laws, Advice advice, Drivers drivers, Glossary glossary, Explainer explainer, Findings findings) {
    static Counsel of(RuleBook rules) {
        return new Counsel(
                new RuleIndex(rules),
                new Advice(rules),
                new Drivers(rules),
                new Glossary(rules),
                new Explainer(rules),
                new Findings());
    }

    List<Problem> problems(List<RefusalReason> grounds) {
        return Seq.map(grounds, this::problem);
    }

    Problem problem(RefusalReason ground) {
        return Problem.of(ground, advice.mend(ground.rule()));
    }

    /** For a call that the device has accepted despite the problem. */
    void accepted(Problem problem, Place place, Supplier<String> title) {
        RefusalReason ground = problem.ground();
        Kind kind = ground == null ? Kind.NOTE : kindOfAccepting(ground);
        if (kind == null) {
            return;
        }
        findings.add(kind, ground == null ? problem.basis() : ground.rule(), place, title, sheet -> {
            sheet.add(problem);
            if (ground != null && kind == Kind.BREACH) {
                describeBreach(ground.rule(), sheet.field("expected", "a refusal"));
            } else if (ground != null) {
                drivers.describe(ground.rule(), sheet);
            }
        });
    }

    private @Nullable Kind kindOfAccepting(RefusalReason ground) {
        Rule rule = ground.rule();
        String outcome = ground.accepted();
        if (outcome == null || ground.isBinding()) {
            return Kind.BREACH;
        }
        if (rule.level() == Level.MAY) {
            return drivers.alwaysTaking(rule, Outcome.REFUSED.outcome()).isEmpty() ? null : Kind.UNPORTABLE;
        }
        return rule.warnsOf(outcome) ? Kind.MISUSE : rule.level() == Level.MUST ? Kind.NOTE : null;
    }

    void breach(Rule rule, String expected, Place place, Supplier<String> title) {
        findings.add(
                Kind.BREACH,
                rule,
                place,
                title,
                sheet -> describeBreach(rule, sheet.field("expected", expected).field("", Sheet.cite(rule))));
    }

    private void describeBreach(Rule rule, Sheet sheet) {
        List<String> known = drivers.breaking(rule);
        if (!known.isEmpty()) {
            sheet.field("known of", String.join(", ", known));
        }
    }

    /** For a refused call other than a modify. A program may well ask for something to learn whether it is there. */
    void refused(
            String verb, Errno errno, List<Problem> problems, boolean roce, Place place, Supplier<String> subject) {
        boolean probe =
                errno.equals(Errno.EOPNOTSUPP) && problems.stream().noneMatch(problem -> explains(problem, errno));
        findings.add(
                probe ? Kind.NOTE : Kind.REFUSED,
                List.of(verb, errno, Seq.map(problems, Problem::basis)),
                place,
                () -> (verb + " " + subject.get()).strip() + ": " + text(errno),
                sheet -> {
                    if (probe) {
                        sheet.field("cause", "the device does not offer this");
                    } else {
                        describeRefusal(
                                sheet, false, errno, problems, advice.suspects(verb, errno, AttrMask.ALL, roce));
                    }
                });
    }

    /** For a refused call whose cause the trace itself shows. */
    void refused(String verb, Errno errno, RuleId law, Place place, Supplier<String> subject, Supplier<String> cause) {
        Rule rule = laws.rule(law);
        findings.add(
                Kind.REFUSED,
                List.of(verb, errno, rule),
                place,
                () -> (verb + " " + subject.get()).strip() + ": " + text(errno),
                sheet -> sheet.field("cause", cause.get())
                        .field("", Sheet.cite(rule))
                        .field("mend", advice.mend(rule)));
    }

    /** Suspects are named only where nothing is known to be the cause. */
    void describeRefusal(
            Sheet sheet, boolean explained, Errno errno, List<Problem> problems, List<Advice.Suspect> suspects) {
        boolean known = explained || problems.stream().anyMatch(problem -> explains(problem, errno));
        for (Problem problem : problems) {
            if (!isChoice(problem)) {
                sheet.add(problem);
            }
        }
        if (known) {
            return;
        }
        sheet.field(
                "unknown",
                "the trace does not show the cause; the driver or the firmware may have logged it, see dmesg");
        for (Problem problem : problems) {
            if (isChoice(problem)) {
                sheet.field("possibly", problem.cause())
                        .field("", problem.basis())
                        .field("  mend", problem.mend());
            }
        }
        suspects.forEach(sheet::add);
    }

    /** Many sound calls have such a ground: they ask for inline data, for one. */
    private static boolean isChoice(Problem problem) {
        RefusalReason ground = problem.ground();
        return ground != null
                && ground.rule().id().startsWith("create.")
                && !ground.isBinding()
                && !ground.rule().id().equals(RuleId.CREATE_CAPACITY_SGE_OVER_LIMIT.id());
    }

    private static boolean explains(Problem problem, Errno errno) {
        RefusalReason ground = problem.ground();
        return problem.weight() != Problem.Weight.HARMFUL
                && !isChoice(problem)
                && (ground == null || ground.rule().errnos().contains(errno));
    }

    static String text(Errno errno) {
        if (errno.code() < 0) {
            return "failed, with no errno";
        }
        return Errno.named().contains(errno) ? errno + " (" + errno.code() + ")" : errno.toString();
    }
}
