package io.qpkit.internal.kit.worker;

import io.qpkit.internal.host.ProcessEnd;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sorts a worker's output into what the provider printed and the JVM's report of a crash, and condenses that. */
final class CrashReport {
    private static final int FRAMES_SHOWN = 4;
    private static final String BANNER = "# A fatal error has been detected";
    private static final Pattern SIGNAL = Pattern.compile("^# +(SIG[A-Z]+) ");
    private static final Pattern ADDRESS = Pattern.compile("^siginfo: .*si_addr: 0x0*(\\p{XDigit}+)");
    private static final Pattern NATIVE_FRAME = Pattern.compile("^[CV] +(?:\\[(.+?)]|(0x\\p{XDigit}+)) *(.*)");

    private final Consumer<String> ordinaryOutput;
    private final List<String> frames = new ArrayList<>();
    private boolean crashed;
    private boolean inStack;
    private @Nullable String signal;
    private String address = "";

    CrashReport(Consumer<String> ordinaryOutput) {
        this.ordinaryOutput = ordinaryOutput;
    }

    synchronized void read(String line) {
        crashed |= line.startsWith(BANNER);
        if (!crashed) {
            // The banner's first line.
            if (!line.equals("#")) {
                ordinaryOutput.accept(line);
            }
            return;
        }
        Matcher signalled = SIGNAL.matcher(line);
        if (signalled.find()) {
            signal = signalled.group(1);
        }
        Matcher faulted = ADDRESS.matcher(line);
        if (faulted.find()) {
            address = " at address 0x" + faulted.group(1);
        }
        Matcher frame = NATIVE_FRAME.matcher(line);
        boolean isFrame = inStack && frame.matches() && !line.contains("libqpkit-ibverbs");
        if (isFrame && frames.size() < FRAMES_SHOWN) {
            String place = Objects.requireNonNullElse(frame.group(1), frame.group(2));
            frames.add(frame.group(3).isEmpty() ? place : frame.group(3) + " (" + place + ")");
        }
        inStack = isFrame || line.startsWith("Native frames:");
    }

    /** How the process ended, given its exit status as Java reports it. */
    synchronized String describe(int status) {
        if (crashed) {
            return "crashed" + (signal == null ? "" : " with " + signal) + address
                    + (frames.isEmpty() ? "" : " in " + String.join(" < ", frames));
        }
        return ProcessEnd.of(status);
    }
}
