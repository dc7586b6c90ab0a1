package io.qpkit.cli.soak;

import io.qpkit.cli.console.ExitStatus;
import io.qpkit.cli.console.Progress;
import io.qpkit.cli.console.Streams;
import io.qpkit.cli.console.Version;
import io.qpkit.cli.device.Adapters;
import io.qpkit.cli.device.DevicePool;
import io.qpkit.cli.device.ExpectationOptions;
import io.qpkit.cli.device.RunOptions;
import io.qpkit.cli.run.Interruption;
import io.qpkit.internal.kit.profile.Expectations;
import io.qpkit.internal.kit.report.ConsoleReport;
import io.qpkit.internal.kit.report.Ending;
import io.qpkit.internal.kit.report.Printable;
import io.qpkit.internal.kit.report.ReportFolder;
import io.qpkit.internal.kit.report.RunPlan;
import io.qpkit.internal.kit.report.RunReport;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.soak.Slice;
import io.qpkit.internal.kit.soak.Soak;
import io.qpkit.internal.kit.soak.SoakPlan;
import io.qpkit.internal.kit.soak.SoakResults;
import io.qpkit.internal.kit.soak.Tally;
import io.qpkit.internal.model.graph.StateGraph;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One soak, from opening the device to the reports. They have a case for each kind of finding. */
final class SoakRun {
    /** How often findings are shown, and Ctrl-C is heeded. */
    private static final Duration SLICE = Duration.ofMillis(500);

    private static final Duration PROGRESS_IN_A_PIPE = Duration.ofSeconds(10);

    private final RuleBook rules = RuleBook.standard();
    private final Streams streams;
    private final RunOptions options;
    private final SoakPlan plan;
    private final @Nullable Duration time;
    private final Path out;
    private final Interruption interruption = new Interruption();
    private Soak.@Nullable Slices soak;
    private long startedNs;
    private Duration shownAt = Duration.ZERO;

    SoakRun(Streams streams, RunOptions options, SoakPlan plan, @Nullable Duration time, Path out) {
        this.streams = streams;
        this.options = options;
        this.plan = plan;
        this.time = time;
        this.out = out;
    }

    /** The exit status. */
    int run() throws DeviceUnavailableException, IOException {
        Adapters adapters = new Adapters();
        options.check(adapters);
        ExpectationOptions.Pending pending = options.expectations().readWithoutCases("soak", rules);
        ReportFolder folder = ReportFolder.prepare(out);
        try (interruption;
                DevicePool pool = options.open(1, rules, adapters, streams)) {
            Expectations expected = pending.on(pool.device());
            interruption.watch(pool);
            return soak(pool, expected, folder);
        }
    }

    private int soak(DevicePool pool, Expectations expected, ReportFolder folder)
            throws DeviceUnavailableException, IOException {
        DeviceInfo device = pool.device();
        SoakResults results =
                new SoakResults(plan.seed(), options.strict(), result -> expected.apply(result, options.strict()));
        Instant started = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        startedNs = System.nanoTime();
        print("Soaking " + device.name() + " with seed " + plan.seed() + ": " + plan.qps() + " QPs, up to "
                + plan.depthOn(device) + " deep");
        console(device, expected, results).printNotices();
        Ending ending = Ending.INTERNAL_ERROR;
        try {
            boolean ended = false;
            while (!ended
                    && !interruption.hasCome()
                    && (time == null || elapsed().compareTo(time) < 0)) {
                ended = next(pool, false, expected, results);
            }
            next(pool, true, expected, results);
            int round = (int) results.totals().of(Tally.Count.ROUNDS);
            for (Finding finding : pool.finish().failures()) {
                printNew(
                        results.add(new Slice.Found(finding, round, "After the last round")).stream()
                                .toList(),
                        console(device, expected, results));
            }
            ending = interruption.hasCome() ? Ending.INTERRUPTED : Ending.COMPLETE;
        } catch (CancellationException stuckAfterCtrlC) {
            ending = Ending.INTERRUPTED;
        } catch (DeviceUnavailableException lost) {
            ending = Ending.DEVICE_LOST;
            throw lost;
        } finally {
            eraseProgress();
            RunReport bare = new RunReport(
                    runPlan(device, expected, results), results.cases(elapsed()), ending, started, elapsed());
            RunReport report = bare.withBugs(expected.bugs(bare, List.of()));
            console(device, expected, results).printBugs(report, out);
            folder.write(report);
            summarize(results);
        }
        if (interruption.hasCome()) {
            return ExitStatus.INTERRUPTED;
        }
        if (results.failures() == 0 && results.totals().of(Tally.Count.JUDGED) == 0) {
            throw new DeviceUnavailableException("no request on " + device.name() + " could be judged in full");
        }
        return results.failures() > 0 ? ExitStatus.DOES_NOT_CONFORM : ExitStatus.OK;
    }

    /** Says whether the soak has ended by itself. */
    private boolean next(DevicePool pool, boolean last, Expectations expected, SoakResults results)
            throws DeviceUnavailableException, IOException {
        Slice slice = pool.await(
                pool.submit((target, job) -> {
                    soak = soak == null ? target.soak(plan) : soak;
                    return soak.next(SLICE, last);
                }),
                () -> showProgress(results));
        List<SoakResults.Entry> fresh = results.add(slice);
        if (!fresh.isEmpty()) {
            printNew(fresh, console(pool.device(), expected, results));
        }
        return slice.ended();
    }

    private void printNew(List<SoakResults.Entry> entries, ConsoleReport console) {
        eraseProgress();
        entries.forEach(entry -> console.printCase(entry.result()));
    }

    private ConsoleReport console(DeviceInfo device, Expectations expected, SoakResults results) throws IOException {
        return new ConsoleReport(streams.out(), runPlan(device, expected, results), ConsoleReport.Detail.FAILURES);
    }

    private RunPlan runPlan(DeviceInfo device, Expectations expected, SoakResults results) throws IOException {
        StateGraph graph = new StateGraph(rules);
        Map<String, Integer> rounds = results.entries().stream()
                .collect(Collectors.toMap(entry -> entry.result().id(), SoakResults.Entry::round));
        long all = results.totals().of(Tally.Count.ROUNDS);
        return new RunPlan(
                Version.number(),
                device,
                options.strict(),
                rounds.size() + 1,
                false,
                options.rulesFor(rules, device),
                Stream.of(QpType.RC, QpType.UC, QpType.UD)
                        .filter(type ->
                                device.qpTypes().contains(type) && device.port().transport() == Port.Transport.IB)
                        .flatMap(type -> graph.reachableCells(type).stream())
                        .toList(),
                id -> again(rounds.containsKey(id) ? rounds.get(id) : all),
                expected.terms(),
                null);
    }

    private String again(long rounds) {
        return options.again(
                "soak",
                "--seed",
                Long.toString(plan.seed()),
                "--qps",
                Integer.toString(plan.qps()),
                "--depth",
                Integer.toString(plan.depth()),
                "--rounds",
                Long.toString(Math.max(1, rounds)));
    }

    /** Standard output gets nothing that differs between two runs of the same rounds. */
    private void summarize(SoakResults results) {
        print("");
        for (SoakResults.Entry entry : results.entries()) {
            String label =
                    switch (entry.result().outcome()) {
                        case FAILED -> "Broken: ";
                        case KNOWN -> "Known: ";
                        default -> "Warning: ";
                    };
            print(label + entry.result().findings().get(0).rule().id() + ", first in round " + entry.round()
                    + (entry.times() == 1 ? "" : ", " + entry.times() + " times in all"));
        }
        results.gaps().forEach(this::print);
        results.summary().forEach(this::print);
        print(failures(results));
        streams.err().println(speed(results));
    }

    private void showProgress(SoakResults results) {
        if (streams.terminal() || elapsed().minus(shownAt).compareTo(PROGRESS_IN_A_PIPE) >= 0) {
            shownAt = elapsed();
            Tally.Totals totals = results.totals();
            String line = String.format(
                    Locale.ROOT,
                    "%s, longest life %,d, %,d resets, %s",
                    speed(results),
                    totals.longestLife(),
                    totals.of(Tally.Count.RESETS),
                    failures(results));
            streams.err().print(streams.terminal() ? Progress.ERASE_LINE + line : line + "\n");
            streams.err().flush();
        }
    }

    private void eraseProgress() {
        if (streams.terminal()) {
            streams.err().print(Progress.ERASE_LINE);
            streams.err().flush();
        }
    }

    private String speed(SoakResults results) {
        return String.format(
                Locale.ROOT,
                "%d s, %,.0f requests/s",
                elapsed().toSeconds(),
                results.totals().of(Tally.Count.REQUESTS) * 1e9 / elapsed().toNanos());
    }

    private static String failures(SoakResults results) {
        return results.failures() + (results.failures() == 1 ? " failure" : " failures");
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startedNs);
    }

    private void print(String line) {
        streams.out().println(Printable.of(line));
        streams.out().flush();
    }
}
