package io.qpkit.cli;

import io.qpkit.internal.kit.profile.Expectations;
import io.qpkit.internal.kit.report.ConsoleReport;
import io.qpkit.internal.kit.report.Ending;
import io.qpkit.internal.kit.report.ReportFolder;
import io.qpkit.internal.kit.report.RunPlan;
import io.qpkit.internal.kit.report.RunReport;
import io.qpkit.internal.kit.report.Shard;
import io.qpkit.internal.kit.report.Terms;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.run.HostChecks;
import io.qpkit.internal.model.graph.StateGraph;
import io.qpkit.rules.Cell;
import io.qpkit.rules.InputException;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs cases on the chosen device and reports them, however the run ends. */
final class CaseRun {
    /**
     * @param again from a case's id, the shell command that runs it alone
     * @param out the folder for the reports, if any are wanted
     */
    record Selection(
            List<Job> jobs,
            boolean wholeSuite,
            UnaryOperator<String> again,
            ConsoleReport.Detail detail,
            @Nullable Path out,
            @Nullable Shard shard) {
        Selection(
                List<Job> jobs,
                boolean wholeSuite,
                UnaryOperator<String> again,
                ConsoleReport.Detail detail,
                @Nullable Path out) {
            this(jobs, wholeSuite, again, detail, out, null);
        }

        Selection only(Shard part) {
            return new Selection(part.share(jobs), wholeSuite && part.count() == 1, again, detail, out, part);
        }
    }

    /** Gives each job's result. */
    interface Source extends AutoCloseable {
        DeviceInfo device();

        CaseResult run(Job job) throws DeviceUnavailableException;

        /** The result of a job whose turn has not come. Any thread may ask. */
        default Optional<CaseResult> finishedEarly(Job job) {
            return Optional.empty();
        }

        /** What the device's host shows after the last job. */
        default HostChecks.Findings finish() throws DeviceUnavailableException {
            return HostChecks.Findings.NONE;
        }

        @Override
        void close() throws DeviceUnavailableException;
    }

    /** Fewer cases are over before more engines or machines have paid for themselves. */
    private static final int FEWEST_FOR_LANES = 200;

    private final Streams streams;
    private final RunOptions options;
    private final RuleBook rules = RuleBook.standard();

    CaseRun(Streams streams, RunOptions options) {
        this.streams = streams;
        this.options = options;
    }

    /** The exit status. */
    int run(Selection selection) throws DeviceUnavailableException, IOException {
        return status(perform(selection));
    }

    RunReport perform(Selection selection) throws DeviceUnavailableException, IOException {
        Adapters adapters = new Adapters();
        options.check(adapters);
        ExpectationOptions.Pending pending = options.expectations().read(rules);
        ReportFolder folder = selection.out() == null
                ? null
                : ReportFolder.prepare(selection.out())
                        .showing(selection.jobs().stream().map(Job::subject).toList());
        try (Source target = open(selection.jobs(), adapters)) {
            Expectations expected = pending.on(target.device());
            RunPlan plan = plan(selection, target.device(), expected.terms());
            RunLog log =
                    new RunLog(streams, plan, expected, selection.detail(), folder, ahead(selection.jobs(), target));
            Thread onSignal = new Thread(() -> interrupt(log), "qpkit-interrupt");
            Runtime.getRuntime().addShutdownHook(onSignal);
            try {
                return runAll(selection.jobs(), target, log);
            } finally {
                forget(onSignal);
            }
        }
    }

    private Source open(List<Job> jobs, Adapters adapters) throws DeviceUnavailableException {
        if (jobs.size() < FEWEST_FOR_LANES || !(options.isCopyable() || options.isVirtual())) {
            return Target.open(rules, options, adapters, streams);
        }
        Lanes.Runners runners = options.runners(rules, adapters, streams);
        return options.isVirtual() ? Lanes.ofMachines(runners, jobs) : Lanes.ofEngines(runners, jobs);
    }

    private static IntFunction<List<CaseResult>> ahead(List<Job> jobs, Source target) {
        return taken -> jobs.stream()
                .skip(taken)
                .flatMap(job -> target.finishedEarly(job).stream())
                .toList();
    }

    private RunPlan plan(Selection selection, DeviceInfo device, Terms terms) throws IOException {
        StateGraph graph = new StateGraph(rules);
        List<Cell> cells = device.qpTypes().stream()
                .sorted()
                .flatMap(type -> graph.reachableCells(type).stream())
                .toList();
        return new RunPlan(
                Version.number(),
                device,
                options.strict(),
                selection.jobs().size(),
                selection.wholeSuite(),
                options.rulesFor(rules, device),
                cells,
                selection.again(),
                terms,
                selection.shard());
    }

    private static RunReport runAll(List<Job> jobs, Source target, RunLog log) throws DeviceUnavailableException {
        log.begin();
        try {
            for (Iterator<Job> left = jobs.iterator(); left.hasNext() && !log.hasEnded(); ) {
                CaseResult result = target.run(left.next());
                log.add(left.hasNext() ? result : target.finish().addedTo(result));
            }
        } catch (DeviceUnavailableException e) {
            log.end(Ending.DEVICE_LOST);
            throw e;
        } catch (RuntimeException | Error e) {
            log.end(Ending.INTERNAL_ERROR);
            throw e;
        }
        return log.end(Ending.COMPLETE);
    }

    private static int status(RunReport report) throws DeviceUnavailableException {
        if (report.ending() == Ending.INTERRUPTED) {
            return ExitStatus.INTERRUPTED;
        }
        if (report.nothingRan()) {
            throw new DeviceUnavailableException(report.plan().device().name() + " can run none of these cases");
        }
        return report.count(Outcome.FAILED) > 0 ? ExitStatus.DOES_NOT_CONFORM : ExitStatus.OK;
    }

    private void interrupt(RunLog log) {
        try {
            log.end(Ending.INTERRUPTED);
        } catch (InputException unwritable) {
            Qpkit.printError(String.valueOf(unwritable.getMessage()), streams.err());
        }
    }

    static void forget(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and the JVM ends with it.
        }
    }
}
