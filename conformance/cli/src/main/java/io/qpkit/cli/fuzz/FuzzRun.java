package io.qpkit.cli.fuzz;

import io.qpkit.cli.console.ExitStatus;
import io.qpkit.cli.console.Streams;
import io.qpkit.cli.console.Version;
import io.qpkit.cli.device.Adapters;
import io.qpkit.cli.device.DevicePool;
import io.qpkit.cli.device.ExpectationOptions;
import io.qpkit.cli.device.PoolExecutor;
import io.qpkit.cli.device.RunOptions;
import io.qpkit.cli.run.BugInvestigator;
import io.qpkit.cli.run.Interruption;
import io.qpkit.internal.kit.fuzz.FindingFiles;
import io.qpkit.internal.kit.fuzz.FuzzFinding;
import io.qpkit.internal.kit.fuzz.Fuzzer;
import io.qpkit.internal.kit.profile.Expectations;
import io.qpkit.internal.kit.report.ConsoleReport;
import io.qpkit.internal.kit.report.Ending;
import io.qpkit.internal.kit.report.Printable;
import io.qpkit.internal.kit.report.ReportFolder;
import io.qpkit.internal.kit.report.RunPlan;
import io.qpkit.internal.kit.report.RunReport;
import io.qpkit.internal.kit.report.Shard;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.run.HostChecks;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run of the fuzzer, from opening the device to the reports. Its reports have a case for each finding. */
final class FuzzRun {
    /** Which of the seed's scenarios to run, and for how long. */
    record Extent(
            long seed,
            @Nullable Duration time,
            long runs,
            @Nullable Shard shard) {
        String name() {
            return "seed-" + seed + (shard == null ? "" : "-shard-" + shard.number() + "-of-" + shard.count());
        }
    }

    /** Enough that a slow scenario does not leave the other machines idle, and few enough to finish after Ctrl-C. */
    private static final int SCENARIOS_AHEAD_PER_JOB = 8;

    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();
    private static final int ENGINES = Math.min(8, PROCESSORS);

    /** A machine has two processors. */
    private static final int MACHINES = Math.max(1, Math.min(6, PROCESSORS / 2));

    private final RuleBook rules = RuleBook.standard();
    private final Streams streams;
    private final RunOptions options;
    private final Extent extent;
    private final Path out;
    private final Map<String, CaseResult> findings = new LinkedHashMap<>();

    /** What stands below each finding, by its case. */
    private final Map<String, String> remarks = new HashMap<>();

    private final Map<String, String> replays = new HashMap<>();
    private final Interruption interruption = new Interruption();
    private final ShrinkTime shrinkTime;

    FuzzRun(Streams streams, RunOptions options, Extent extent, Path out) {
        this.streams = streams;
        this.options = options;
        this.extent = extent;
        this.out = out;
        this.shrinkTime = new ShrinkTime(options, extent.time() != null);
    }

    /** The exit status. */
    int run() throws DeviceUnavailableException, IOException {
        Adapters adapters = new Adapters();
        options.check(adapters);
        ExpectationOptions.Pending pending = options.expectations().readWithoutCases("fuzz", rules);
        ReportFolder folder = ReportFolder.prepare(out);

        try (interruption;
                DevicePool pool = options.open(options.jobs(ENGINES, MACHINES), rules, adapters, streams);
                PoolExecutor executor = new PoolExecutor(pool, out, !options.isInMemory())) {
            Expectations expected = pending.on(pool.device());
            interruption.watch(pool);
            return fuzz(pool, executor, expected, folder);
        }
    }

    private int fuzz(DevicePool pool, PoolExecutor executor, Expectations expected, ReportFolder folder)
            throws DeviceUnavailableException, IOException {
        DeviceInfo device = pool.device();
        Fuzzer fuzzer = new Fuzzer(
                rules,
                device,
                executor,
                extent.seed(),
                finding -> expected.isFailure(finding, options.strict()),
                expected::isInProfile,
                options.isVirtual() || options.isInMemory());
        FuzzBugs bugs = new FuzzBugs(expected, options.strict());
        Instant started = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        FuzzProgress progress = new FuzzProgress(
                streams, fuzzer, HostChecks.rulesFor(rules, device, false).size());
        executor.whileWaiting(progress::show);
        ConsoleReport console =
                new ConsoleReport(streams.out(), plan(device, fuzzer, expected), ConsoleReport.Detail.FAILURES);
        Consumer<FuzzFinding> keep = found -> {
            progress.erase();
            keep(found, device, expected);
            bugs.add(idOf(found.name()), found);
        };
        streams.out()
                .println(Printable.of("Fuzzing " + device.name() + " with seed " + extent.seed()
                        + (extent.shard() == null ? "" : ", shard " + extent.shard())
                        + (pool.jobs() == 1 ? "" : ", " + pool.jobs() + " jobs")
                        + executor.journals().stream()
                                .map(file -> "; journal " + file)
                                .collect(Collectors.joining())));
        console.printNotices();
        Ending ending = Ending.INTERNAL_ERROR;
        try {
            search(fuzzer, pool.jobs(), progress, keep);
            if (!interruption.hasCome()) {
                bugs.vary(
                        report(fuzzer, plan(device, fuzzer, expected), Ending.COMPLETE, started, progress),
                        options,
                        shrinkTime.forVarying(progress.elapsed()),
                        new BugInvestigator(options, pool, executor, expected));
            }
            keepLast(pool.finish(), expected);
            ending = interruption.hasCome() ? Ending.INTERRUPTED : Ending.COMPLETE;
            executor.discardJournals();
        } catch (CancellationException stuckAfterCtrlC) {
            ending = Ending.INTERRUPTED;
        } catch (DeviceUnavailableException lost) {
            ending = Ending.DEVICE_LOST;
            throw lost;
        } finally {
            progress.erase();
            RunReport bare = report(fuzzer, plan(device, fuzzer, expected), ending, started, progress);
            RunReport report = bare.withBugs(bugs.of(bare));
            console.printBugs(report, out);
            findings.forEach((id, result) -> {
                console.printCase(result);
                streams.out().print(remarks.getOrDefault(id, ""));
            });
            streams.out().flush();
            folder.write(report);
            progress.summarize();
        }
        if (fuzzer.cleanRuns() == 0 && findings.isEmpty() && !interruption.hasCome()) {
            throw new DeviceUnavailableException(device.name() + " could run none of the scenarios to its end");
        }
        return interruption.hasCome()
                ? ExitStatus.INTERRUPTED
                : findings.values().stream().anyMatch(result -> result.outcome() == Outcome.FAILED)
                        ? ExitStatus.DOES_NOT_CONFORM
                        : ExitStatus.OK;
    }

    private RunReport report(Fuzzer fuzzer, RunPlan plan, Ending ending, Instant started, FuzzProgress progress) {
        List<CaseResult> results =
                Seq.append(List.copyOf(findings.values()), coverage(fuzzer, plan.device(), progress.elapsed()));
        return new RunReport(plan, results, ending, started, progress.elapsed());
    }

    /** Every scenario that is started is also finished, so the run is the seed's first so many whatever ends it. */
    private void search(Fuzzer fuzzer, int jobs, FuzzProgress progress, Consumer<FuzzFinding> keep)
            throws DeviceUnavailableException {
        Shard shard = extent.shard();
        Duration time = extent.time();
        int ahead = options.isInMemory()
                ? Fuzzer.MOST_UNDER_WAY
                : Math.min(jobs == 1 ? 1 : jobs * SCENARIOS_AHEAD_PER_JOB, Fuzzer.MOST_UNDER_WAY);
        long number = shard == null ? 0 : shard.number() - 1;
        boolean timeIsUp = false;
        while (true) {
            while (fuzzer.underWay() < ahead && number < extent.runs() && !timeIsUp && !interruption.hasCome()) {
                fuzzer.start(number);
                number += shard == null ? 1 : shard.count();
            }
            if (fuzzer.underWay() == 0) {
                return;
            }
            fuzzer.finishOldest(keep);
            while (fuzzer.hasUnshrunk() && !interruption.hasCome() && shrinkTime.allowsAnother(progress.elapsed())) {
                Duration before = progress.elapsed();
                fuzzer.shrinkNext(
                        () -> interruption.hasCome()
                                || shrinkTime.endsAfter(progress.elapsed().minus(before)),
                        keep);
                shrinkTime.use(progress.elapsed().minus(before));
            }
            progress.show();
            timeIsUp = time != null && progress.elapsed().compareTo(time) >= 0;
        }
    }

    private String idOf(String name) {
        return "fuzz/" + extent.name() + "/" + name;
    }

    private void keep(FuzzFinding found, DeviceInfo device, Expectations expected) {
        String id = idOf(found.name());
        FindingFiles files = FindingFiles.write(out, found.name() + "-" + extent.name(), found, device);
        CaseResult result = expected.apply(found.asCase(id, List.of(found.finding())), options.strict());
        boolean first = findings.put(id, result) == null;
        replays.put(id, options.again("replay", files.yaml().toString()));
        boolean known = result.outcome() == Outcome.KNOWN;
        remarks.put(
                id,
                Printable.of("  " + (known ? "known: " + found.rule() + " " : "") + found.repeatability() + "; "
                                + files)
                        + "\n");
        if (first && !known) {
            streams.err().println(Printable.of("First failure under " + found.rule() + ": " + files.yaml()));
            streams.err().flush();
        }
    }

    /** What a host shows after the last scenario belongs to none of them. */
    private void keepLast(HostChecks.Findings last, Expectations expected) {
        if (!last.failures().isEmpty()) {
            String id = idOf("end");
            CaseResult empty = new CaseResult(
                    id,
                    "After the last scenario",
                    Outcome.PASSED,
                    List.of(),
                    Set.of(),
                    List.of(),
                    List.of(),
                    null,
                    Duration.ZERO);
            findings.put(id, expected.apply(last.addedTo(empty), options.strict()));
        }
    }

    /** The scenarios that broke no rule, as one case. */
    private CaseResult coverage(Fuzzer fuzzer, DeviceInfo device, Duration time) {
        List<Rule> reached = HostChecks.rulesFor(rules, device, false).stream()
                .filter(rule -> !fuzzer.unreachedRules().contains(rule))
                .sorted(Comparator.comparing(Rule::id))
                .toList();
        Set<Cell> cells = fuzzer.cells().stream()
                .filter(cell -> !fuzzer.unreachedCells().contains(cell))
                .collect(Collectors.toSet());
        boolean any = fuzzer.cleanRuns() > 0;
        return new CaseResult(
                idOf("sound"),
                fuzzer.cleanRuns() + " random scenarios that broke no rule",
                any ? Outcome.PASSED : Outcome.SKIPPED,
                reached,
                cells,
                List.of(),
                List.of(),
                any ? null : "no scenario ran to its end",
                time);
    }

    private RunPlan plan(DeviceInfo device, Fuzzer fuzzer, Expectations expected) throws IOException {
        return new RunPlan(
                Version.number(),
                device,
                options.strict(),
                findings.size() + 1,
                false,
                HostChecks.rulesFor(rules, device, false),
                fuzzer.cells(),
                id -> replays.getOrDefault(id, options.again("fuzz", "--seed", Long.toString(extent.seed()))),
                expected.terms(),
                extent.shard());
    }
}
