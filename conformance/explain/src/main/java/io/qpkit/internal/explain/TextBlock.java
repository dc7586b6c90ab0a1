package io.qpkit.internal.explain;

import io.qpkit.rules.Rule;
import io.qpkit.verbs.AttrMask;
import java.util.ArrayList;
import java.util.List;

/** Lines with a label at the left, in which every answer and finding is laid out. */
public final class TextBlock {
    private static final int LABEL_WIDTH = 14;

    private final List<String> lines = new ArrayList<>();

    public static String cite(Rule rule) {
        return "rule " + rule.id() + " (" + rule.level() + "): " + rule.sentence();
    }

    static String withNumber(AttrMask mask) {
        return mask + "  (0x" + Integer.toHexString(mask.bits()) + ")";
    }

    public TextBlock line(String text) {
        lines.add(text);
        return this;
    }

    public TextBlock field(String label, String value) {
        return line("  " + label + " ".repeat(Math.max(1, LABEL_WIDTH - label.length())) + value);
    }

    /** The label stands beside the first value only. */
    public TextBlock fields(String label, List<String> values) {
        for (int at = 0; at < values.size(); at++) {
            field(at == 0 ? label : "", values.get(at));
        }
        return this;
    }

    public TextBlock add(List<String> more) {
        lines.addAll(more);
        return this;
    }

    public TextBlock add(Problem problem) {
        return field(problem.weight() == Problem.Weight.HARMFUL ? "warning" : "cause", problem.cause())
                .field("", problem.basis())
                .field("mend", problem.mend());
    }

    public TextBlock add(Advice.Suspect suspect) {
        return field("possibly", suspect.cause() + " (" + suspect.source() + ")")
                .field("  check", suspect.check());
    }

    public List<String> lines() {
        return List.copyOf(lines);
    }
}
