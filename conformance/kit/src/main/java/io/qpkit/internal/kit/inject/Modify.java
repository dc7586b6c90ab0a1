package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.function.LongUnaryOperator;

/** One modify, with the state in which it finds its QP. */
public record Modify(TrackedQp qp, QpState from, QpAttr attr, AttrMask mask) {
    public QpState to() {
        return has(Attr.STATE) ? attr.state().orElse(QpState.RESET) : from;
    }

    public boolean has(Attr selected) {
        return mask.has(selected);
    }

    public boolean names(QpState state) {
        return has(Attr.STATE) && to() == state;
    }

    public boolean is(QpType type, QpState start, QpState end) {
        return qp.type() == type && from == start && to() == end;
    }

    public Modify with(QpField field, long value) {
        return new Modify(qp, from, attr.with(field, value), mask.with(field.selectedBy()));
    }

    Modify without(Attr dropped) {
        return new Modify(qp, from, attr, mask.without(dropped));
    }

    /** Changes the member if the mask selects it. */
    public Modify map(QpField field, LongUnaryOperator change) {
        return has(field.selectedBy()) ? with(field, change.applyAsLong(attr.get(field))) : this;
    }
}
