package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Device;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.VerbsException;

/** A driver that keeps one attribute of RTS -> RTS for queries, and does not tell the hardware. */
final class StoresOnly extends InterceptingDevice {
    private final QpField field;

    StoresOnly(Device inner, QpField field) {
        super(inner);
        this.field = field;
    }

    @Override
    protected void modify(Modify modify) throws VerbsException {
        long inForce = super.query(modify.qp()).get(field);
        super.modify(
                modify.from() == QpState.RTS && modify.to() == QpState.RTS
                        ? modify.map(field, unused -> inForce)
                        : modify);
    }

    @Override
    protected QpAttr query(TrackedQp qp) throws VerbsException {
        QpAttr attr = super.query(qp);
        return qp.asSet().has(field) ? attr.with(field, qp.asSet().get(field)) : attr;
    }
}
