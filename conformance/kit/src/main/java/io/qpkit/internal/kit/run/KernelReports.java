package io.qpkit.internal.kit.run;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the reports of a bug in a kernel's log. What a driver merely prints, at whatever level, is none. */
final class KernelReports {
    /** The time, and the caller that CONFIG_PRINTK_CALLER adds. */
    private static final Pattern STAMP = Pattern.compile("^(?:\\[ *\\d+\\.\\d+])?(?:\\[ *[TC]\\d+])? ?");

    private static final Pattern TITLE = Pattern.compile(String.join(
            "|",
            // WARN, in its older and its newer wording.
            "WARNING: (CPU: |.* at \\S+\\+0x)",
            // lockdep.
            "WARNING: (possible |inconsistent |suspicious RCU|bad |held lock|lock held|Nested lock|chain_key)",
            "WARNING: .*(lock order detected|still has locks held)",
            "\\[ BUG: ",
            "INFO: trying to register non-static key",
            // KASAN, KMSAN, KCSAN, KFENCE, bad page faults and sleeping in atomic context; then SLUB's checks.
            "(watchdog: )?BUG: ",
            "BUG \\S+ \\(",
            "UBSAN: ",
            "kmemleak: \\d+ new suspected",
            "kernel BUG at ",
            "Oops[: ]",
            "(general protection fault|divide error|invalid opcode|stack segment)[:,]",
            "Unable to handle kernel ",
            "Internal error: ",
            "Kernel panic",
            "INFO: task .* blocked .*for more than",
            "(rcu: )?INFO: rcu_\\w+ (self-)?detected ",
            "unregister_netdevice: waiting for "));

    /** The first line of these is the same wherever the kernel crashed. */
    private static final Pattern FAULT = Pattern.compile(
            "Oops|BUG: (kernel NULL|unable to handle)|general protection|divide error|invalid opcode|stack segment");

    private static final Pattern FAULTING_FUNCTION = Pattern.compile("RIP: 0010:([\\w.]+)\\+0x");

    private static final int LINES_BEFORE = 10;
    private static final int LINES_KEPT = 150;

    private KernelReports() {}

    /** The first line of the first report, and for a crash its function. */
    static Optional<String> title(List<String> log) {
        return firstReport(log).stream()
                .mapToObj(at -> withoutStamp(log.get(at)) + crashedIn(log.subList(at, log.size())))
                .findFirst();
    }

    private static String crashedIn(List<String> report) {
        if (!FAULT.matcher(withoutStamp(report.get(0))).lookingAt()) {
            return "";
        }
        return report.stream()
                .flatMap(line -> FAULTING_FUNCTION.matcher(line).results())
                .map(found -> ", in " + found.group(1))
                .findFirst()
                .orElse("");
    }

    /** From a little before the first report, which may cause those that follow; without one, the end. */
    static List<String> excerpt(List<String> log) {
        int start = Math.max(0, firstReport(log).orElse(log.size() - LINES_KEPT + LINES_BEFORE) - LINES_BEFORE);
        return log.subList(start, Math.min(log.size(), start + LINES_KEPT));
    }

    private static OptionalInt firstReport(List<String> log) {
        return IntStream.range(0, log.size())
                .filter(at -> TITLE.matcher(withoutStamp(log.get(at))).lookingAt())
                .findFirst();
    }

    private static String withoutStamp(String line) {
        return STAMP.matcher(line).replaceFirst("");
    }
}
