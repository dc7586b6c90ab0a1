package io.qpkit.internal.host;

import java.util.Map;

/** Says how a process ended, from its exit status as Java or a shell reports it. */
public final class ProcessEnd {
    private static final int SIGNALLED = 128;
    private static final int LAST_SIGNAL = 64;
    private static final Map<Integer, String> SIGNALS =
            Map.of(4, "SIGILL", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV", 15, "SIGTERM");

    private ProcessEnd() {}

    public static String of(int status) {
        int signal = status - SIGNALLED;
        return signal > 0 && signal <= LAST_SIGNAL
                ? "was killed by " + SIGNALS.getOrDefault(signal, "signal " + signal)
                : "exited with status " + status;
    }
}
