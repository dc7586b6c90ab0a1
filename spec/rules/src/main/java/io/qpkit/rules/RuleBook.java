package io.qpkit.rules;

import io.qpkit.internal.rules.FaultRule;
import io.qpkit.internal.rules.Internal;
import io.qpkit.internal.rules.Names;
import io.qpkit.internal.rules.RangeRule;
import io.qpkit.internal.rules.Yaml;
import io.qpkit.verbs.QpState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All the rules. */
public final class RuleBook {
    private static final List<String> FILES = List.of(
            "transitions.yaml",
            "operations.yaml",
            "flush.yaml",
            "creation.yaml",
            "attributes.yaml",
            "transport.yaml",
            "faults.yaml",
            "events.yaml",
            "kernel.yaml");

    private static final class Standard {
        static final RuleBook BOOK = read(standardFiles());
    }

    private final Map<String, Rule> rules;
    private final TransitionTable transitions;
    private final Map<QpState, Set<Operation>> operations;
    private final List<RangeRule> ranges;
    private final List<FaultRule> faults;

    RuleBook(
            Map<String, Rule> rules,
            TransitionTable transitions,
            Map<QpState, Set<Operation>> operations,
            List<RangeRule> ranges,
            List<FaultRule> faults) {
        this.rules = rules;
        this.transitions = transitions;
        this.operations = operations;
        this.ranges = List.copyOf(ranges);
        this.faults = List.copyOf(faults);
    }

    /** The rules that qpkit ships. */
    public static RuleBook standard() {
        return Standard.BOOK;
    }

    /** The text of the shipped files by name, as a start for {@link #read}. */
    @Internal
    public static Map<String, String> standardFiles() {
        Map<String, String> texts = new LinkedHashMap<>();
        for (String file : FILES) {
            texts.put(file, Yaml.shippedText(file));
        }
        return texts;
    }

    /**
     * Reads rule files, given as text by name.
     *
     * @throws InputException with file, line and cause
     */
    @Internal
    public static RuleBook read(Map<String, String> files) {
        return new RuleFileReader().read(files);
    }

    /** In the order of the files. */
    public List<Rule> rules() {
        return List.copyOf(rules.values());
    }

    /** The rule with that id, or an {@link InputException} that names the nearest. */
    public Rule rule(String id) {
        Rule rule = rules.get(id);
        if (rule == null) {
            throw new InputException(Names.unknown("rule", id, rules.keySet()));
        }
        return rule;
    }

    public TransitionTable transitions() {
        return transitions;
    }

    public boolean allows(QpState state, Operation operation) {
        return operations.getOrDefault(state, Set.of()).contains(operation);
    }

    @Internal
    public List<RangeRule> ranges() {
        return ranges;
    }

    @Internal
    public List<FaultRule> faults() {
        return faults;
    }
}
