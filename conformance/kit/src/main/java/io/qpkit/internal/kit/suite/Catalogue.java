package io.qpkit.internal.kit.suite;

import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.model.graph.StateGraph;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.QpType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Collects the cases. */
final class Catalogue {
    /** The types whose sends and receives the rules cover. */
    static final List<QpType> WITH_DATA_PATH = List.of(QpType.RC, QpType.UC, QpType.UD, QpType.GSI);

    private final RuleBook rules;
    private final StateGraph graph;
    private final Map<String, Case> cases = new LinkedHashMap<>();

    Catalogue(RuleBook rules) {
        this.rules = rules;
        this.graph = new StateGraph(rules);
    }

    /** An id from its parts: lower case, with dashes. */
    static String id(Object... parts) {
        return Arrays.stream(parts)
                .map(String::valueOf)
                .collect(Collectors.joining("/"))
                .toLowerCase(Locale.ROOT)
                .replace('_', '-');
    }

    RuleBook rules() {
        return rules;
    }

    StateGraph graph() {
        return graph;
    }

    void add(String id, String title, ScenarioBuilder builder) {
        if (cases.put(id, new Case(id, builder.titled(title))) != null) {
            throw new IllegalStateException("two cases have the id " + id);
        }
    }

    List<Case> cases() {
        return List.copyOf(cases.values());
    }
}
