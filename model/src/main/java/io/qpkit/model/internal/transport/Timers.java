package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.verbs.QpField;

/** The periods that a QP's attributes encode. */
public final class Timers {
    static final int FOR_EVER = 7;
    /** Above this an ACK timeout is longer than anyone waits: 4.3 s for one period. */
    static final int LONGEST_AWAITED_TIMEOUT = 20;
    /** A sound responder can take this long to answer, so retries that run out sooner may do so at any time. */
    private static final long SLOWEST_ANSWER_NS = 50_000_000;
    /** Hardware may raise a short timeout to a floor of its own. */
    private static final int HIGHEST_TIMEOUT_FLOOR = 16;
    /** And may let each period last up to this many times as long. */
    private static final long TIMEOUT_SLACK = 4;

    private Timers() {}

    public static long ackPeriodNs(int timeout) {
        return 4096L << timeout;
    }

    /** 10 us, 20, 30, 40, 60, 80, 120 and so on; 0 stands for the step after 31. */
    public static long rnrPeriodNs(int minRnrTimer) {
        int step = minRnrTimer == 0 ? 32 : minRnrTimer;
        return step == 1 ? 10_000 : (step % 2 == 0 ? 10_000L : 15_000L) << (step / 2);
    }

    static boolean mayExpireSpuriously(QueuePair qp) {
        int timeout = qp.attr(QpField.TIMEOUT);
        return timeout != 0 && (qp.attr(QpField.RETRY_CNT) + 1) * ackPeriodNs(timeout) < SLOWEST_ANSWER_NS;
    }

    /** The longest that the QP's retries can take to run out. */
    public static long longestRetriesNs(DeviceState world, QueuePair qp) {
        long longest = 0;
        if (qp.sends().stream().anyMatch(send -> send.is(Send.Mark.UNANSWERED))) {
            int timeout = Math.min(LONGEST_AWAITED_TIMEOUT, Math.max(HIGHEST_TIMEOUT_FLOOR, qp.attr(QpField.TIMEOUT)));
            longest += TIMEOUT_SLACK * (qp.attr(QpField.RETRY_CNT) + 1) * ackPeriodNs(timeout);
        }
        if (qp.sends().stream().anyMatch(send -> send.is(Send.Mark.NOT_READY))) {
            int timer = world.numbered(qp.attr(QpField.DEST_QP_NUM))
                    .map(peer -> peer.attr(QpField.MIN_RNR_TIMER))
                    .orElse(0);
            longest += (qp.attr(QpField.RNR_RETRY) + 1) * rnrPeriodNs(timer);
        }
        return longest;
    }
}
