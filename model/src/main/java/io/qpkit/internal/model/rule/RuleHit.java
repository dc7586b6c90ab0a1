package io.qpkit.internal.model.rule;

import io.qpkit.rules.Rule;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** That a rule was applied and, if it lists outcomes, which one the device took. */
public record RuleHit(Rule rule, @Nullable String outcome) {
    public static RuleHit kept(Rule rule) {
        return new RuleHit(rule, null);
    }

    /** Empty if the rule does not admit the outcome. */
    public static Optional<RuleHit> of(Rule rule, String outcome) {
        return rule.admits(outcome) ? Optional.of(new RuleHit(rule, outcome)) : Optional.empty();
    }

    public static Optional<RuleHit> of(Rule rule, Outcome way) {
        return of(rule, way.outcome());
    }

    public boolean isDeparture() {
        return outcome != null && rule.warnsOf(outcome);
    }
}
