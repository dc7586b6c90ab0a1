package io.qpkit.internal.kit.awkward;

import io.qpkit.internal.kit.inject.InterceptingDevice;
import io.qpkit.internal.kit.inject.Modify;
import io.qpkit.internal.kit.inject.TrackedQp;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;

/** A send fault takes any QP to ERR. Sends are carried out at once, so that nobody sees SQE on the way. */
final class NoSqe extends InterceptingDevice {
    NoSqe(Device inner) {
        super(new Eager(inner));
    }

    @Override
    protected void send(TrackedQp qp, SendWr wr) throws VerbsException {
        super.send(qp, wr);
        skipSqe(qp);
    }

    @Override
    protected void modify(Modify modify) throws VerbsException {
        super.modify(modify);
        if (modify.from() == QpState.SQD) {
            Eager.finish(inner);
            skipSqe(modify.qp());
        }
    }

    private static void skipSqe(TrackedQp qp) throws VerbsException {
        if (qp.state() == QpState.SQE) {
            qp.moveTo(QpState.ERR);
        }
    }
}
