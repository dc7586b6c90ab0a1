package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import java.util.List;

/** SQD. */
final class DrainBugs {
    private DrainBugs() {}

    static List<SeededBug> all() {
        return List.of(
                new SeededBug(
                        "sqd-starts-sends",
                        "A send posted to a drained UC QP is carried out at once.",
                        "ops.send.held",
                        SendsInSqd::new),
                new SeededBug(
                        "sqd-resume-needs-doorbell",
                        "Sends posted in SQD stay put after SQD -> RTS, until the next post.",
                        "sqd.resumes",
                        AwaitsDoorbell::new),
                new SeededBug(
                        "sq-draining-sticks",
                        "sq_draining stays set for as long as the QP is in SQD.",
                        "sqd.drains",
                        Interceptors.queries((qp, attr) -> attr.withSqDraining(qp.state() == QpState.SQD))));
    }

    private static final class SendsInSqd extends InterceptingDevice {
        SendsInSqd(Device inner) {
            super(inner);
        }

        @Override
        protected void send(TrackedQp qp, SendWr wr) throws VerbsException {
            boolean starts = qp.type() == QpType.UC
                    && qp.state() == QpState.SQD
                    && !query(qp).sqDraining();
            if (starts) {
                qp.moveTo(QpState.RTS);
            }
            try {
                super.send(qp, wr);
            } finally {
                if (starts && qp.state() == QpState.RTS) {
                    qp.moveTo(QpState.SQD);
                }
            }
        }
    }

    /** Leaves the wrapped QP in SQD, and calls that RTS. */
    private static final class AwaitsDoorbell extends InterceptingDevice {
        AwaitsDoorbell(Device inner) {
            super(inner);
        }

        @Override
        protected void modify(Modify modify) throws VerbsException {
            ring(modify.qp());
            boolean stalls = modify.names(QpState.RTS)
                    && modify.mask().equals(AttrMask.of(Attr.STATE))
                    && modify.qp().state() == QpState.SQD
                    && !super.query(modify.qp()).sqDraining();
            if (!stalls) {
                super.modify(modify);
            }
        }

        @Override
        protected QpAttr query(TrackedQp qp) throws VerbsException {
            return isStalled(qp) ? super.query(qp).withState(QpState.RTS) : super.query(qp);
        }

        @Override
        protected void send(TrackedQp qp, SendWr wr) throws VerbsException {
            ring(qp);
            super.send(qp, wr);
        }

        private static void ring(TrackedQp qp) throws VerbsException {
            if (isStalled(qp)) {
                qp.moveTo(QpState.RTS);
            }
        }

        private static boolean isStalled(TrackedQp qp) throws VerbsException {
            return qp.namedState() == QpState.RTS && qp.state() == QpState.SQD;
        }
    }
}
