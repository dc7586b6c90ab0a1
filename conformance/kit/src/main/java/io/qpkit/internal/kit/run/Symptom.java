package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.TraceLine;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a finding shows, without the names and numbers that differ from case to case. It is read from the finding's
 * text, which is all that a stored report has.
 *
 * @param got a status, an errno, a state, an event, a kernel report's title, or one of the constants; may be empty
 * @param expected likewise, or the field that is wrong
 */
public record Symptom(String rule, String call, String got, String expected) {
    public static final String NOTHING = "nothing";

    /** A completion of another request came where the expected one was due. */
    public static final String ANOTHER = "another";

    public static final String NO_COMPLETION = "no completion";
    public static final String IN_CHAIN = "for request";
    private static final String KERNEL_LOG = "read_log";
    public static final String MEMORY = "check_memory";
    private static final Pattern WR_ID = Pattern.compile("wr_id=\\w+");

    public static Symptom of(Finding finding) {
        String rule = finding.rule().id();
        String call = finding.lastStep().map(TraceLine::call).orElse("");
        String result = finding.lastStep().map(TraceLine::result).orElse("");
        if (call.equals(KERNEL_LOG)) {
            return new Symptom(rule, call, HostChecks.reportIn(finding).orElse(result), "");
        }
        if (finding.outcome() != null || call.equals(MEMORY)) {
            return new Symptom(rule, call, Objects.requireNonNullElse(finding.outcome(), ""), "");
        }
        String expected = finding.expected()
                .replaceAll("wr_id=\\w+ ?| first$|\\b(of|on) (?!at |the )[\\w.]+", "")
                .replaceAll("\\b(0x\\p{XDigit}+|\\d+)\\b", "N")
                .replaceFirst("(?s)([=,\\[]|(?<!" + NO_COMPLETION + "):).*", "")
                .strip();
        return new Symptom(
                rule,
                call,
                call.startsWith("query") && !expected.startsWith("state") ? "" : got(result, finding.expected()),
                expected.startsWith(NO_COMPLETION) ? expected.replaceFirst(" with [A-Z_]+$", "") : expected);
    }

    /** Of a poll's completions, only the one that the finding names counts. */
    private static String got(String result, String expected) {
        if (!result.startsWith("wr_id=")) {
            return result.replaceFirst("(?s)[ =].*", "");
        }
        Matcher named = WR_ID.matcher(expected);
        if (!named.find() || expected.endsWith(" first")) {
            return ANOTHER;
        }
        Matcher status = Pattern.compile(named.group() + " (\\w+)").matcher(result);
        return status.find() ? status.group(1) : ANOTHER;
    }

    public boolean isKernelReport() {
        return call.equals(KERNEL_LOG);
    }
}
