package io.qpkit.internal.explain;

import io.qpkit.internal.model.rule.TimerCodes;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;

/** How long a QP goes on trying. */
public final class RetryTime {
    private static final int LARGEST_TIMER = 31;
    private static final int LARGEST_COUNT = 7;

    private RetryTime() {}

    /** Nothing, unless the timer is given and in range. */
    public static Optional<String> untilRetryExceeded(QpAttr attr) {
        long timeout = attr.get(QpField.TIMEOUT);
        if (!attr.has(QpField.TIMEOUT) || timeout > LARGEST_TIMER) {
            return Optional.empty();
        }
        if (timeout == 0) {
            return Optional.of("timeout 0 starts no timer, so a request that nobody answers waits for ever");
        }
        String period = "timeout " + timeout + " is " + text(TimerCodes.ackPeriodNs((int) timeout))
                + " a try (4.096 us x 2^" + timeout + ")";
        return Optional.of(retryExceededNs(attr)
                .map(ns -> period + "; with retry_cnt " + attr.get(QpField.RETRY_CNT)
                        + ", IBV_WC_RETRY_EXC_ERR comes after " + (attr.get(QpField.RETRY_CNT) + 1) + " x that, "
                        + text(ns) + ", or later on hardware that rounds timers up")
                .orElse(period));
    }

    static Optional<Long> retryExceededNs(QpAttr attr) {
        long timeout = attr.get(QpField.TIMEOUT);
        return timeout == 0
                        || timeout > LARGEST_TIMER
                        || !attr.has(QpField.RETRY_CNT)
                        || attr.get(QpField.RETRY_CNT) > LARGEST_COUNT
                ? Optional.empty()
                : Optional.of((attr.get(QpField.RETRY_CNT) + 1) * TimerCodes.ackPeriodNs((int) timeout));
    }

    /** {@code min_rnr_timer} is the responder's, and {@code rnr_retry} the requester's. */
    static Optional<String> untilRnrExceeded(QpAttr attr) {
        long timer = attr.get(QpField.MIN_RNR_TIMER);
        long count = attr.get(QpField.RNR_RETRY);
        if (count == LARGEST_COUNT) {
            return Optional.of("rnr_retry 7 retries for ever while the peer has no receive");
        }
        if (!attr.has(QpField.MIN_RNR_TIMER) || timer > LARGEST_TIMER || count > LARGEST_COUNT) {
            return Optional.empty();
        }
        long periodNs = TimerCodes.rnrPeriodNs((int) timer);
        return Optional.of(
                "min_rnr_timer " + timer + " makes the peer wait " + text(periodNs) + " when there is no receive"
                        + (attr.has(QpField.RNR_RETRY)
                                ? "; with rnr_retry " + count + ", IBV_WC_RNR_RETRY_EXC_ERR comes after "
                                        + text(count * periodNs)
                                : ""));
    }

    private static String text(long ns) {
        int digits = ns < 1_000_000 ? 3 : ns < 1_000_000_000 ? 6 : 9;
        return BigDecimal.valueOf(ns, digits)
                        .round(new MathContext(4))
                        .stripTrailingZeros()
                        .toPlainString()
                + (digits == 3 ? " us" : digits == 6 ? " ms" : " s");
    }
}
