package io.qpkit.internal.model.rule;

import io.qpkit.rules.Rule;
import org.jspecify.annotations.Nullable;

/**
 * That a rule was applied and, if it lists outcomes, which one the device took.
 *
 * @param number its place among all the hits of its {@link RuleIndex}
 */
public record RuleHit(Rule rule, @Nullable String outcome, int number) {
    public boolean isDeparture() {
        return outcome != null && rule.warnsOf(outcome);
    }

    @Override
    public int hashCode() {
        return number;
    }
}
