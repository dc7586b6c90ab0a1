package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Device;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Retries and sequence numbers. */
final class RetryBugs {
    private static final long PSNS = 1 << 24;

    private RetryBugs() {}

    static List<SeededBug> all() {
        return List.of(
                // After "RDMA/hns: Fix RNR retransmission issue for HIP08".
                new SeededBug(
                        "rnr-retry-seven-runs-out",
                        "An rnr_retry of 7 is counted down like any other.",
                        "rc.rnr.waits",
                        device -> new Substitutes(device, QpField.RNR_RETRY, value -> value == 7 ? 6 : value)),
                new SeededBug(
                        "rnr-retry-zero-is-endless",
                        "An rnr_retry of 0 is decremented before it is tested, and never runs out.",
                        "fault.rc.rnr-retries",
                        device -> new Substitutes(device, QpField.RNR_RETRY, value -> value == 0 ? 7 : value)),
                // After "RDMA/irdma: Add AE for too many RNRS".
                new SeededBug(
                        "rnr-exhaustion-as-timeout",
                        "RNR retries that run out are reported as RETRY_EXC_ERR.",
                        "fault.rc.rnr-retries",
                        Interceptors.completions(
                                polled -> polled.is(WcStatus.RNR_RETRY_EXC_ERR),
                                polled -> polled.withStatus(WcStatus.RETRY_EXC_ERR))),
                new SeededBug(
                        "timeout-reported-as-flush",
                        "A send whose retries run out is flushed, with no status of its own.",
                        "flush.fault.own-status fault.rc.retries",
                        Interceptors.completions(
                                polled -> polled.is(WcStatus.RETRY_EXC_ERR),
                                polled -> polled.withStatus(WcStatus.WR_FLUSH_ERR))),
                // After "RDMA/rxe: Compute PSN windows correctly".
                new SeededBug(
                        "ack-lost-at-psn-wrap",
                        "An RC QP's first send never completes if the PSN wraps within it.",
                        "ops.send.processed rc.psn.wraps",
                        Interceptors.losing(polled -> polled.qp().type() == QpType.RC
                                && polled.is(WcStatus.SUCCESS)
                                && wrapsInFirstSend(polled))));
    }

    private static boolean wrapsInFirstSend(TrackedCompletion polled) {
        TrackedQp.Posted<SendWr> send = polled.send();
        return send != null
                && send.index() == 0
                && polled.qp().asSet().get(QpField.SQ_PSN) % PSNS
                                + (Interceptors.bytes(send.wr().sgList()) - 1) / CompletionBugs.mtuBytes(polled.qp())
                        >= PSNS;
    }

    /** Gives the hardware another value than the one that queries report. */
    private static final class Substitutes extends InterceptingDevice {
        private final QpField field;
        private final LongUnaryOperator substitute;

        Substitutes(Device inner, QpField field, LongUnaryOperator substitute) {
            super(inner);
            this.field = field;
            this.substitute = substitute;
        }

        @Override
        protected void modify(Modify modify) throws VerbsException {
            super.modify(modify.map(field, substitute));
        }

        @Override
        protected QpAttr query(TrackedQp qp) throws VerbsException {
            QpAttr attr = super.query(qp);
            return qp.asSet().has(field) ? attr.with(field, qp.asSet().get(field)) : attr;
        }
    }
}
