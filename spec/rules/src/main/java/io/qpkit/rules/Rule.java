package io.qpkit.rules;

import io.qpkit.verbs.Errno;
import java.util.List;

/** One rule. A rule book has one object for each id, so rules compare by identity. */
public final class Rule {
    /** One way in which devices answer the rule's situation. */
    public record Outcome(String name, String description) {}

    private final String id;
    private final Level level;
    private final String sentence;
    private final String source;
    private final List<Outcome> outcomes;
    private final List<Errno> errnos;

    public Rule(String id, Level level, String sentence, String source, List<Outcome> outcomes, List<Errno> errnos) {
        this.id = id;
        this.level = level;
        this.sentence = sentence;
        this.source = source;
        this.outcomes = List.copyOf(outcomes);
        this.errnos = List.copyOf(errnos);
    }

    public String id() {
        return id;
    }

    public Level level() {
        return level;
    }

    public String sentence() {
        return sentence;
    }

    public String source() {
        return source;
    }

    /** Empty for a rule that is simply kept or broken. Unless the level is {@code may}, the first is what it asks for. */
    public List<Outcome> outcomes() {
        return outcomes;
    }

    /** What a refusal under this rule should carry. */
    public List<Errno> errnos() {
        return errnos;
    }

    /** Whether a device that takes the outcome does not fail. */
    public boolean admits(String outcome) {
        return level == Level.MUST
                ? asksFor(outcome)
                : outcomes.stream().anyMatch(listed -> listed.name().equals(outcome));
    }

    /** Whether a device that takes the outcome earns a warning. */
    public boolean warnsOf(String outcome) {
        return level == Level.SHOULD && !asksFor(outcome);
    }

    private boolean asksFor(String outcome) {
        return !outcomes.isEmpty() && outcomes.get(0).name().equals(outcome);
    }

    @Override
    public String toString() {
        return id;
    }
}
