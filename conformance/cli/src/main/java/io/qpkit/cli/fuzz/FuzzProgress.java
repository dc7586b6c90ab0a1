package io.qpkit.cli.fuzz;

import io.qpkit.cli.console.Progress;
import io.qpkit.cli.console.Streams;
import io.qpkit.internal.kit.fuzz.FuzzFinding;
import io.qpkit.internal.kit.fuzz.Fuzzer;
import io.qpkit.rules.Rule;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Collectors;

/** Shows speed, coverage and findings: a line that redraws itself on a terminal, a plain one now and then elsewhere. */
final class FuzzProgress {
    private static final Duration ON_A_TERMINAL = Duration.ofMillis(200);
    private static final Duration IN_A_PIPE = Duration.ofSeconds(10);

    private final Streams streams;
    private final Fuzzer fuzzer;
    private final int rules;
    private final int cells;
    private final long startedNs = System.nanoTime();
    private Duration shownAt = Duration.ZERO;

    FuzzProgress(Streams streams, Fuzzer fuzzer, int rules) {
        this.streams = streams;
        this.fuzzer = fuzzer;
        this.rules = rules;
        this.cells = fuzzer.cells().size();
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startedNs);
    }

    void show() {
        if (elapsed().minus(shownAt).compareTo(streams.terminal() ? ON_A_TERMINAL : IN_A_PIPE) >= 0) {
            shownAt = elapsed();
            streams.err()
                    .print(
                            streams.terminal()
                                    ? Progress.ERASE_LINE + speed() + ", " + standing()
                                    : speed() + ", " + standing() + "\n");
            streams.err().flush();
        }
    }

    void erase() {
        if (streams.terminal()) {
            streams.err().print(Progress.ERASE_LINE);
            streams.err().flush();
        }
    }

    /** Standard output gets nothing that differs between two runs of one seed. */
    void summarize() {
        PrintWriter out = streams.out();
        out.println();
        fuzzer.findings().stream()
                .map(FuzzFinding::rule)
                .distinct()
                .forEach(rule ->
                        out.println("Broken: " + rule + ", in " + fuzzer.violations(rule) + " of the scenarios"));
        if (!fuzzer.departures().isEmpty()) {
            out.println("Departures from should rules, which --strict makes findings: "
                    + fuzzer.departures().stream().map(Rule::id).collect(Collectors.joining(", ")));
        }
        out.println(fuzzer.runs() + " scenarios, " + fuzzer.steps() + " steps, " + standing());
        out.flush();
        streams.err().println(speed());
    }

    private String speed() {
        return String.format(
                Locale.ROOT,
                "%d s, %.0f steps/s",
                elapsed().toSeconds(),
                fuzzer.steps() * 1e9 / elapsed().toNanos());
    }

    private String standing() {
        int findings = fuzzer.findings().size();
        return (rules - fuzzer.unreachedRules().size()) + " of " + rules + " rules, "
                + (cells - fuzzer.unreachedCells().size()) + " of " + cells + " cells, " + findings
                + (findings == 1 ? " finding" : " findings");
    }
}
