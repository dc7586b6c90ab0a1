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
public record ExpectedEvent(Handle element, List<EventType> types, RuleId law, boolean optional) {
    public static ExpectedEvent of(Handle element, EventType type, RuleId law) {
        return new ExpectedEvent(element, List.of(type), law, false);
    }

    public static ExpectedEvent notification(Cq cq, RuleId law) {
        return new ExpectedEvent(cq, List.of(), law, false);
    }

    @Override
    public int hashCode() {
        return (Long.hashCode(element.id()) * 31 + law.hashCode()) * 2 + (optional ? 1 : 0);
    }

    public boolean isNotification() {
        return types.isEmpty();
    }

    public ExpectedEvent asOptional() {
        return new ExpectedEvent(element, types, law, true);
    }
}
