package io.qpkit.rules;

import io.qpkit.verbs.Errno;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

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
    private final Set<String> outcomeNames;

    public Rule(String id, Level level, String sentence, String source, List<Outcome> outcomes, List<Errno> errnos) {
        this.id = id;
        this.level = level;
        this.sentence = sentence;
        this.source = source;
        this.outcomes = List.copyOf(outcomes);
        this.outcomeNames = outcomes.stream().map(Outcome::name).collect(Collectors.toSet());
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
        return level == Level.MUST ? asksFor(outcome) : outcomeNames.contains(outcome);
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
