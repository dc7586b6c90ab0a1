package io.qpkit.cli.site;

import io.qpkit.internal.kit.run.RunSettings;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.suite.Suite;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.DeviceUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Which cases test each rule, found by running the suite on the engine. */
final class RuleCases {
    /** Each rule has the positions of its cases in {@code ids}. */
    record Index(List<String> ids, Map<String, List<Integer>> byRule) {}

    private final List<Case> suite;
    private final Map<String, List<Integer>> byRule = new TreeMap<>();

    RuleCases(RuleBook rules) throws DeviceUnavailableException {
        suite = Suite.cases(rules);
        try (Runner runner = Runner.open(rules, SoftRoce::inMemory, RunSettings.standard())) {
            for (int at = 0; at < suite.size(); at++) {
                for (Rule rule : runner.run(suite.get(at)).rules()) {
                    byRule.computeIfAbsent(rule.id(), id -> new ArrayList<>()).add(at);
                }
            }
        }
    }

    List<Case> of(Rule rule) {
        return byRule.getOrDefault(rule.id(), List.of()).stream()
                .map(suite::get)
                .toList();
    }

    Index index() {
        return new Index(suite.stream().map(Case::id).toList(), byRule);
    }
}
