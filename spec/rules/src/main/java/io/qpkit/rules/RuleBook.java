package io.qpkit.rules;

import io.qpkit.verbs.QpState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;

/** All the rules. */
public class RuleBook {
    /** The loader is a service because it depends on this package, which therefore must not depend on it. */
    private static final class Standard {
        static final RuleBook BOOK = ServiceLoader.load(RuleBook.class, RuleBook.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException("META-INF/services of qpkit-rules is not on the class path"));
    }

    private final Map<String, Rule> rules = new LinkedHashMap<>();
    private final TransitionTable transitions;
    private final Map<QpState, Set<Operation>> operations;

    /** For qpkit's loader. Use {@link #standard}. */
    protected RuleBook(List<Rule> rules, TransitionTable transitions, Map<QpState, Set<Operation>> operations) {
        rules.forEach(rule -> this.rules.put(rule.id(), rule));
        this.transitions = transitions;
        this.operations = operations;
    }

    /** The rules that qpkit ships. */
    public static RuleBook standard() {
        return Standard.BOOK;
    }

    /** In the order of the files. */
    public List<Rule> rules() {
        return List.copyOf(rules.values());
    }

    /** The rule with that id, or an {@link InputException} that names the nearest. */
    public Rule rule(String id) {
        Rule rule = rules.get(id);
        if (rule == null) {
            throw new InputException(unknown(id));
        }
        return rule;
    }

    /** The message for an id that no rule has. */
    protected String unknown(String id) {
        return "unknown rule '" + id + "'";
    }

    public TransitionTable transitions() {
        return transitions;
    }

    public boolean allows(QpState state, Operation operation) {
        return operations.getOrDefault(state, Set.of()).contains(operation);
    }
}
