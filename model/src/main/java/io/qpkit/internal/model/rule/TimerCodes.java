package io.qpkit.internal.model.rule;

/** The periods that {@code timeout} and {@code min_rnr_timer} encode. */
public final class TimerCodes {
    private TimerCodes() {}

    public static long ackPeriodNs(int timeout) {
        return 4096L << timeout;
    }

    /** 10 us, 20, 30, 40, 60, 80, 120 and so on; 0 stands for the step after 31. */
    public static long rnrPeriodNs(int minRnrTimer) {
        int step = minRnrTimer == 0 ? 32 : minRnrTimer;
        return step == 1 ? 10_000 : (step % 2 == 0 ? 10_000L : 15_000L) << (step / 2);
    }
}
