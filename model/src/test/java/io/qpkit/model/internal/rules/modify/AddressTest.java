package io.qpkit.model.internal.rules.modify;

import static io.qpkit.verbs.Errno.EINVAL;
import static io.qpkit.verbs.Errno.EOPNOTSUPP;
import static io.qpkit.verbs.QpState.INIT;
import static io.qpkit.verbs.QpState.RTR;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpType.RC;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.AhAttr;

/** Address vectors, in a modify and in an address handle. */
class AddressTest extends RuleExamples {
    @Proves("av.port")
    void anAddressNamesAPortThatTheDeviceHas() {
        AhAttr portTwo = new AhAttr(2, PATH.dlid(), 0, PATH.grh());
        accepts(() -> createAh(pd, portTwo, EINVAL));
        rejects(() -> createAh(pd, portTwo));
    }

    @Proves("av.roce.grh")
    void anAddressNeedsAGrhOnRoceAlone() {
        AhAttr noGrh = new AhAttr(1, PATH.dlid(), 0, null);
        accepts(() -> createAh(pd, noGrh, EINVAL));
        rejects(() -> createAh(pd, noGrh));
        openInfiniBand();
        doesNotApply(() -> createAh(pd, noGrh));
    }

    @Proves("av.sgid-index")
    void theSourceIndexNamesAGidOfThePort() {
        pair(RC);
        bring(a, INIT);
        accepts(() -> modify(a, step(a, RTR).withAhAttr(path(GID, 1)), EINVAL));
        rejects(() -> modify(a, step(a, RTR).withAhAttr(path(GID, 1))));
    }

    @Proves("av.alt-path.unsupported")
    void anAlternatePathMayBeRefusedOnRoceAlone() {
        connect(RC);
        records("accepted", () -> modify(a, withAlternatePath(to(RTS))));
        records("refused", () -> modify(a, withAlternatePath(to(RTS)), EOPNOTSUPP));
        openInfiniBand();
        connect(RC);
        rejectsUnder("transition.accepted", () -> modify(a, withAlternatePath(to(RTS)), EOPNOTSUPP));
    }
}
