package io.qpkit.internal.kit.run;

import io.qpkit.internal.host.Host;
import io.qpkit.internal.host.HostLostException;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Journal;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.model.graph.StateGraph;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs cases one after another. The calls are made on a thread of their own, which is abandoned if the device hangs. */
public final class Runner implements AutoCloseable {
    private static final long WATCHDOG_MS = 100;
    private static final Duration NO_LIMIT = Duration.ofNanos(Long.MAX_VALUE);

    private record Ending(
            CaseRecord score,
            @Nullable CaseStopped stop,
            boolean hasty,
            int stepsTaken,
            @Nullable Evidence evidence) {
        Optional<Finding> failure() {
            return stop == null ? Optional.empty() : stop.failure();
        }
    }

    private record Checked(Ending ending, HostChecks.Findings findings) {}

    private final RuleIndex laws;
    private final StateGraph graph;
    private final DeviceSource source;
    private final RunSettings settings;
    private final @Nullable Consumer<TraceLine> listener;
    private final DeviceInfo info;
    private ExecutorService caller = newCaller();
    private @Nullable OpenDevice open;
    private boolean leftStuck;

    private Runner(RuleBook rules, DeviceSource source, RunSettings settings, @Nullable Consumer<TraceLine> listener)
            throws DeviceUnavailableException {
        this.laws = new RuleIndex(rules);
        this.graph = new StateGraph(rules);
        this.source = source;
        this.settings = settings;
        this.listener = listener;
        try {
            this.info = opened().info();
        } catch (DeviceUnavailableException | RuntimeException e) {
            close();
            throw e;
        }
    }

    public static Runner open(RuleBook rules, DeviceSource source, RunSettings settings)
            throws DeviceUnavailableException {
        return new Runner(rules, source, settings, null);
    }

    /** The listener hears of each call before it is made, with an empty result, and of most again with their result. */
    public static Runner open(RuleBook rules, DeviceSource source, RunSettings settings, Consumer<TraceLine> listener)
            throws DeviceUnavailableException {
        return new Runner(rules, source, settings, listener);
    }

    public DeviceInfo device() {
        return info;
    }

    public Timeouts patience() {
        return settings.patience();
    }

    /** Whether a call has never returned, so that only the end of the process frees what it holds. */
    public boolean leftADeviceStuck() {
        return leftStuck;
    }

    public CaseResult run(Case subject) throws DeviceUnavailableException {
        return trial(subject, settings.patience(), null).result();
    }

    /** Runs a case with deadlines of its own, and writes each step to the journal before it is issued. */
    public RunResult trial(Case subject, Timeouts patience, @Nullable Journal journal)
            throws DeviceUnavailableException {
        long startNs = System.nanoTime();
        Checked checked = check(subject.scenario(), patience, journal);
        // A busy machine can hold a packet up for longer than a settle step lasts; that is not the device's fault.
        if (checked.ending().hasty() && checked.findings().failures().isEmpty()) {
            checked = check(subject.scenario(), patience.unhurried(), journal);
        }
        Ending ending = checked.ending();
        CaseRecord score = ending.score();
        CaseResult result = checked.findings()
                .addedTo(score.result(
                        subject, ending.stop(), settings.strict(), Duration.ofNanos(System.nanoTime() - startNs)));
        return new RunResult(
                result,
                ending.stepsTaken(),
                Seq.map(score.notes(), RuleHit::rule),
                score.cells(),
                checked.findings().failures().isEmpty() ? ending.evidence() : null);
    }

    /** The calls that a scenario comes to, for a device that is trusted not to hang. */
    public Evidence observe(Scenario scenario) throws DeviceUnavailableException {
        ScenarioRun performance =
                new ScenarioRun(scenario, laws, graph, opened(), settings.patience(), new Transcript(null), step -> {});
        performance.perform();
        return performance.observed();
    }

    /** Closes the device, and gives what its host shows then. No case may follow. */
    public HostChecks.Findings finish() {
        Host host = settings.host();
        if (host == null) {
            return HostChecks.Findings.NONE;
        }
        closeDevice();
        return new HostChecks(laws.book(), host).afterLastCase();
    }

    @Override
    public void close() {
        closeDevice();
        caller.shutdownNow();
        if (settings.host() != null) {
            settings.host().close();
        }
    }

    private Checked check(Scenario scenario, Timeouts patience, @Nullable Journal journal)
            throws DeviceUnavailableException {
        Transcript transcript = new Transcript(listener);
        Host host = settings.host();
        if (host == null) {
            return new Checked(perform(scenario, patience, journal, transcript), HostChecks.Findings.NONE);
        }
        Ending ending;
        try {
            ending = perform(scenario, patience, journal, transcript);
        } catch (HostLostException onReopening) {
            ending = new Ending(CaseRecord.NONE, null, false, 0, null);
        }
        int steps = ending.stepsTaken();
        HostChecks.Findings findings = new HostChecks(laws.book(), host)
                .afterCase(transcript, ending.failure(), () -> Journal.textOf(scenario, steps));
        if (!findings.failures().isEmpty()) {
            host.reboot();
            closeDevice();
        }
        return new Checked(ending, findings);
    }

    private Ending perform(Scenario scenario, Timeouts patience, @Nullable Journal journal, Transcript transcript)
            throws DeviceUnavailableException {
        if (journal != null) {
            journal.begin(scenario);
        }
        ScenarioRun performance = new ScenarioRun(
                scenario, laws, graph, opened(), patience, transcript, journal == null ? step -> {} : journal::add);
        Future<Ending> running = caller.submit(() -> {
            CaseStopped stop = performance.perform();
            return new Ending(
                    performance.referee().score(),
                    stop,
                    stop != null
                            && stop.failure().isPresent()
                            && performance.referee().blamesHaste(),
                    performance.stepsTaken(),
                    performance.evidence());
        });
        while (true) {
            Optional<Ending> ending = outcome(running, Duration.ofMillis(WATCHDOG_MS));
            if (ending.isPresent()) {
                if (ending.get().failure().isPresent()) {
                    closeDevice();
                }
                return ending.get();
            }
            Optional<Call> stuck = transcript.stuck(limit(patience));
            if (stuck.isPresent()) {
                CaseStopped failure = performance
                        .referee()
                        .unanswered(
                                stuck.get(),
                                "no return within "
                                        + CallText.time(patience.hang().toNanos()));
                transcript.abandon();
                abandonCaller();
                // Closing it would free objects under the call that is still in it.
                open = null;
                return new Ending(CaseRecord.NONE, failure, false, performance.stepsTaken(), null);
            }
        }
    }

    /** A host has limits of its own, and can say why a call did not return. */
    private Duration limit(Timeouts patience) {
        return settings.host() == null ? patience.hang() : NO_LIMIT;
    }

    private OpenDevice opened() throws DeviceUnavailableException {
        if (open == null) {
            Duration limit = limit(settings.patience());
            Future<OpenDevice> opening = caller.submit(() -> {
                try {
                    return OpenDevice.from(source, settings);
                } catch (HostLostException lost) {
                    throw lost;
                } catch (RuntimeException | LinkageError e) {
                    throw new DeviceUnavailableException("the adapter threw " + e + " on opening the device", e);
                }
            });
            open = outcome(opening, limit).orElse(null);
            if (open == null) {
                abandonCaller();
                throw new DeviceUnavailableException(
                        "the device did not open within " + CallText.time(limit.toNanos()));
            }
        }
        return open;
    }

    private void closeDevice() {
        OpenDevice closing = open;
        open = null;
        if (closing != null) {
            try {
                caller.submit(closing.device()::close)
                        .get(limit(settings.patience()).toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException | ExecutionException e) {
                // The case has its result already, and the next one opens the device afresh.
                abandonCaller();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void abandonCaller() {
        leftStuck = true;
        caller.shutdownNow();
        caller = newCaller();
    }

    /** Empty if the work is not done in time. */
    public static <T> Optional<T> outcome(Future<T> work, Duration limit) throws DeviceUnavailableException {
        try {
            return Optional.of(work.get(limit.toNanos(), TimeUnit.NANOSECONDS));
        } catch (TimeoutException e) {
            return Optional.empty();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof DeviceUnavailableException unavailable) {
                throw unavailable;
            }
            throw e.getCause() instanceof RuntimeException unchecked
                    ? unchecked
                    : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the run was interrupted");
        }
    }

    private static ExecutorService newCaller() {
        return Executors.newSingleThreadExecutor(work -> {
            Thread thread = new Thread(work, "qpkit-device");
            thread.setDaemon(true);
            return thread;
        });
    }
}
