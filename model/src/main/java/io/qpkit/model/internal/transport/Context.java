package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Laws;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.QpModel;
import io.qpkit.rules.Operation;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;

/** What is the same in every world. */
public record Context(Laws laws, DeviceInfo device, Inventory inventory) {
    public Rule rule(Law law) {
        return laws.rule(law);
    }

    public boolean allows(QpModel qp, Operation operation) {
        return laws.book().allows(qp.state(), operation);
    }

    @SuppressWarnings("ReferenceEquality")
    public Context with(Inventory changed) {
        return changed == inventory ? this : new Context(laws, device, changed);
    }

    /** The largest payload of one of the QP's packets. */
    public int mtu(QpModel qp) {
        int code = qp.type().isDatagram() ? device.limit(Limit.ACTIVE_MTU) : qp.attr(QpField.PATH_MTU);
        return Mtu.ofCode(code).orElse(Mtu.MTU_256).bytes();
    }
}
