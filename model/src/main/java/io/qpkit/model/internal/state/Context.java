package io.qpkit.model.internal.state;

import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.verbs.DeviceInfo;

/**
 * What is the same in every possible state.
 *
 * @param peersUnseen the other end of each QP is not observed, as in a traced program
 */
public record Context(RuleIndex rules, DeviceInfo device, Inventory inventory, Labels labels, boolean peersUnseen) {
    @SuppressWarnings("ReferenceEquality")
    public Context with(Inventory changed) {
        return changed == inventory ? this : new Context(rules, device, changed, labels, peersUnseen);
    }
}
