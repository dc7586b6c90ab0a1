package io.qpkit.cli.site;

import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every rule, grouped by the first part of its id. */
final class RulesPage {
    /** {@code shortest} is the id of the case with the fewest steps. */
    record Card(
            Rule rule,
            List<Drivers.Entry> drivers,
            int cases,
            @Nullable String shortest) {
        boolean single() {
            return cases == 1;
        }
    }

    record Group(String name, List<Card> cards) {}

    private final RuleBook rules;
    private final RuleCases cases;
    private final Drivers drivers;

    RulesPage(RuleBook rules, RuleCases cases, Drivers drivers) {
        this.rules = rules;
        this.cases = cases;
        this.drivers = drivers;
    }

    List<Group> groups() {
        Map<String, List<Card>> groups = new LinkedHashMap<>();
        for (Rule rule : rules.rules()) {
            groups.computeIfAbsent(rule.id().split("\\.", 2)[0], name -> new ArrayList<>())
                    .add(card(rule));
        }
        return groups.entrySet().stream()
                .map(group -> new Group(group.getKey(), group.getValue()))
                .toList();
    }

    private Card card(Rule rule) {
        List<Case> testing = cases.of(rule);
        return new Card(
                rule,
                drivers.on(rule),
                testing.size(),
                testing.stream()
                        .min(Comparator.comparing(
                                each -> each.scenario().steps().size()))
                        .map(Case::id)
                        .orElse(null));
    }
}
