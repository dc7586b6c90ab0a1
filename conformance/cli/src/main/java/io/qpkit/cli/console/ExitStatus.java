package io.qpkit.cli.console;

/** What scripts rely on. After a signal the JVM exits with 128 plus the signal's number. */
public final class ExitStatus {
    public static final int OK = 0;
    public static final int DOES_NOT_CONFORM = 1;
    public static final int BAD_INPUT = 2;
    public static final int DEVICE_UNUSABLE = 3;
    /** {@code EX_SOFTWARE}, so that a bug in qpkit is never taken for a verdict on the device. */
    public static final int INTERNAL_ERROR = 70;

    public static final int INTERRUPTED = 130;

    private ExitStatus() {}
}
