package io.qpkit.model.internal.state;

import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.verbs.DeviceInfo;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is the same in every possible state.
 *
 * @param peersUnseen the other end of each QP is not observed, as in a traced program
 * @param foreseen the violations that the device's profile lists, if it has one
 */
public record Context(
        RuleIndex rules,
        DeviceInfo device,
        Inventory inventory,
        Labels labels,
        boolean peersUnseen,
        @Nullable Predicate<Violation> foreseen) {
    public Context(RuleIndex rules, DeviceInfo device, Inventory inventory, Labels labels, boolean peersUnseen) {
        this(rules, device, inventory, labels, peersUnseen, null);
    }

    public boolean foresees(Supplier<Violation> violation) {
        return foreseen != null && foreseen.test(violation.get());
    }

    @SuppressWarnings("ReferenceEquality")
    public Context with(Inventory changed) {
        return changed == inventory ? this : new Context(rules, device, changed, labels, peersUnseen, foreseen);
    }
}
