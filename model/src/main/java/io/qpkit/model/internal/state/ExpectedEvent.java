package io.qpkit.model.internal.state;

import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.Handle;
import java.util.List;

/**
 * An async event or a completion notification that nobody has taken yet.
 *
 * @param types those that would do; none for a notification
 * @param optional the device need not raise it
 */
public record ExpectedEvent(Handle element, List<EventType> types, RuleId rule, boolean optional) {
    public static ExpectedEvent of(Handle element, EventType type, RuleId rule) {
        return new ExpectedEvent(element, List.of(type), rule, false);
    }

    public static ExpectedEvent notification(Cq cq, RuleId rule) {
        return new ExpectedEvent(cq, List.of(), rule, false);
    }

    @Override
    public int hashCode() {
        return (Long.hashCode(element.id()) * 31 + rule.hashCode()) * 2 + (optional ? 1 : 0);
    }

    public boolean isNotification() {
        return types.isEmpty();
    }

    public ExpectedEvent asOptional() {
        return new ExpectedEvent(element, types, rule, true);
    }
}
