package io.qpkit.internal.kit.run;

import java.time.Duration;

/**
 * How long a runner waits. All but {@code hang} are on the device's clock.
 *
 * @param deadline for something that the device owes, on top of its retry timers
 * @param settle for work that leaves no trace, such as a datagram that is dropped
 * @param quiet for something that must not come
 * @param hang for one call to return
 * @param scale how many times longer than it says each wait on the device's clock lasts
 * @param searching whether a departure that a profile lists as {@code sometimes} gets only a short wait
 */
public record Timeouts(
        Duration deadline, Duration settle, Duration quiet, Duration hang, double scale, boolean searching) {
    public static final Timeouts STANDARD =
            new Timeouts(Duration.ofSeconds(2), Duration.ofMillis(10), Duration.ofMillis(1), Duration.ofSeconds(10));

    private static final Duration SHRINKING_DEADLINE = Duration.ofMillis(100);
    private static final int BYTES_IN_A_DEADLINE = 128 << 10;

    public Timeouts(Duration deadline, Duration settle, Duration quiet, Duration hang) {
        this(deadline, settle, quiet, hang, 1, false);
    }

    /** For a device that is so many times slower. */
    public Timeouts stretched(double factor) {
        return new Timeouts(
                deadline, settle, quiet, Duration.ofNanos((long) (hang.toNanos() * factor)), scale * factor, searching);
    }

    private Timeouts withDeadline(Duration value) {
        return new Timeouts(value, settle, quiet, hang, scale, searching);
    }

    Timeouts withSettle(Duration value) {
        return new Timeouts(deadline, value, quiet, hang, scale, searching);
    }

    Timeouts at(Pace pace) {
        return switch (pace) {
            case USUAL -> this;
            case SEARCHING -> new Timeouts(deadline, settle, quiet, hang, scale, true);
            case SHRINKING -> withDeadline(SHRINKING_DEADLINE);
        };
    }

    /** A long message shows no progress until it ends, and takes a busy guest many seconds. */
    Timeouts forMessagesOf(int bytes) {
        return withDeadline(deadline.multipliedBy(1 + bytes / BYTES_IN_A_DEADLINE));
    }

    /** A wait as long as it lasts. No clock overflows by adding it. */
    long scaledNs(long ns) {
        return (long) Math.min(ns * scale, Long.MAX_VALUE / 4.0);
    }

    /** For something whose absence only warns. Drivers that lack an event would otherwise cost a deadline in each case. */
    Duration departure() {
        return deadline.dividedBy(4);
    }

    boolean isUnhurried() {
        return settle.equals(deadline);
    }

    /** No short wait stands in for a deadline. */
    Timeouts unhurried() {
        return withSettle(deadline);
    }
}
