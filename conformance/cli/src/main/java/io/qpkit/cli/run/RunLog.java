package io.qpkit.cli.run;

import io.qpkit.cli.console.Progress;
import io.qpkit.cli.console.Streams;
import io.qpkit.internal.kit.profile.Expectations;
import io.qpkit.internal.kit.report.ConsoleReport;
import io.qpkit.internal.kit.report.Ending;
import io.qpkit.internal.kit.report.Printable;
import io.qpkit.internal.kit.report.ReportFolder;
import io.qpkit.internal.kit.report.RunPlan;
import io.qpkit.internal.kit.report.RunReport;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes a run's results as they come and reports them once. Ctrl-C ends it from another thread, without waiting for
 * a device that may be stuck.
 */
public final class RunLog {
    private final Streams streams;
    private final RunPlan plan;
    private final Expectations expected;
    private final @Nullable ReportFolder folder;
    private final ConsoleReport console;
    private final Progress progress;
    private final Instant started = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    private final long startedNs = System.nanoTime();
    private final List<CaseResult> results = new ArrayList<>();
    private List<CompletableFuture<CaseResult>> coming = List.of();
    private int failed;
    private @Nullable RunReport report;

    public RunLog(
            Streams streams,
            RunPlan plan,
            Expectations expected,
            ConsoleReport.Detail detail,
            @Nullable ReportFolder folder) {
        this.streams = streams;
        this.plan = plan;
        this.expected = expected;
        this.folder = folder;
        this.console = new ConsoleReport(streams.out(), plan, detail);
        this.progress = new Progress(streams, plan.cases(), System::nanoTime);
    }

    synchronized void begin() {
        console.printHeading();
    }

    /** All the run's results, in order. If it ends early, those that are done are reported even if not yet added. */
    synchronized void expect(List<CompletableFuture<CaseResult>> all) {
        coming = all;
    }

    synchronized boolean hasEnded() {
        return report != null;
    }

    synchronized void add(CaseResult judged) {
        if (hasEnded()) {
            return;
        }
        CaseResult result = expected.apply(judged, plan.strict());
        results.add(result);
        if (result.outcome() == Outcome.FAILED) {
            failed++;
        }
        if (console.shows(result)) {
            progress.erase();
            console.printCase(result);
        }
        progress.show(results.size(), failed);
    }

    /** Shows how far the next case is. */
    synchronized void showStep(int step, int steps) {
        if (!hasEnded() && Math.min(step, steps) > 0) {
            progress.show(results.size(), failed, Math.min(step, steps), steps);
        }
    }

    /** Prints the summary and writes the reports. A later call only returns what the first one reported. */
    public synchronized RunReport end(Ending ending) {
        if (report != null) {
            return report;
        }
        coming.stream()
                .skip(results.size())
                .filter(Future::isDone)
                .map(CompletableFuture::join)
                .forEach(this::add);
        RunReport ended = expected.reviewed(
                new RunReport(plan, results, ending, started, Duration.ofNanos(System.nanoTime() - startedNs)));
        report = ended;
        progress.erase();
        console.printSummary(ended);
        try {
            if (folder != null) {
                folder.write(ended);
                String files = folder.files().stream().map(Path::toString).collect(Collectors.joining(", "));
                streams.out().println(Printable.of("Reports: " + files));
            }
        } finally {
            console.printTally(ended);
        }
        return ended;
    }
}
