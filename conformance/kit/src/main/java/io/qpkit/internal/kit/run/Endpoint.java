package io.qpkit.internal.kit.run;

import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpType;

/** A QP of a case, with what the other steps need to know of it. {@code number} counts QPs in the order of creation. */
record Endpoint(String name, int number, Qp qp, QpInitAttr init, String pd, String peer) {
    QpType type() {
        return init.type();
    }

    /** Differs from QP to QP, so that a device that mixes two up shows it. */
    int firstPsn() {
        return (0x123456 * (number + 1)) & 0x7fffff;
    }
}
