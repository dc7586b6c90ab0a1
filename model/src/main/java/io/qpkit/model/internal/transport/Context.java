package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.rules.Operation;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;

/** What is the same in every world. */
public record Context(RuleIndex laws, DeviceInfo device, Inventory inventory) {
    public Rule rule(RuleId law) {
        return laws.rule(law);
    }

    public boolean allows(QueuePair qp, Operation operation) {
        return laws.book().allows(qp.state(), operation);
    }

    @SuppressWarnings("ReferenceEquality")
    public Context with(Inventory changed) {
        return changed == inventory ? this : new Context(laws, device, changed);
    }

    /** The largest payload of one of the QP's packets. */
    public int mtu(QueuePair qp) {
        int code = qp.type().isDatagram() ? device.limit(Limit.ACTIVE_MTU) : qp.attr(QpField.PATH_MTU);
        return Mtu.ofCode(code).orElse(Mtu.MTU_256).bytes();
    }
}
