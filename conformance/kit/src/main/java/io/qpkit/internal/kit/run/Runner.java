package io.qpkit.internal.kit.run;

import io.qpkit.internal.host.Host;
import io.qpkit.internal.host.HostLostException;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Journal;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.graph.StateGraph;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.internal.profile.Departure;
import io.qpkit.internal.profile.Profile;
import io.qpkit.rules.InputException;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs cases one after another. The calls are made on a thread of their own, which is abandoned if the device hangs. */
public final class Runner implements AutoCloseable {
    private static final long WATCHDOG_MS = 100;

    /** A host has limits of its own, all shorter than this many calls that hang, and can say why a call did not return. */
    private static final int CALLS_ON_A_HOST = 60;

    /** {@code run} is null if the device could not be opened again. */
    private record Attempt(
            Findings findings,
            @Nullable ScenarioRun run,
            Optional<CaseStopped> stop,
            HostChecks.Findings ofHost,
            Set<String> onPeer) {
        int stepsTaken() {
            return run == null ? 0 : run.stepsTaken();
        }
    }

    private final RuleIndex rules;
    private final StateGraph graph;
    private final DeviceSource source;
    private final RunSettings settings;
    private final @Nullable Consumer<TraceLine> listener;
    private final DeviceInfo info;
    private final List<Departure> profile;
    /** The device and its peer, or none if there is no peer. */
    private final List<Culprits.End> ends;

    private ExecutorService caller = newCaller();
    private @Nullable OpenDevice open;
    private @Nullable OpenScenarios scenarios;
    private volatile @Nullable Transcript latest;
    private boolean leftStuck;
    /** Why a device could not finish a file of the user's, such as a capture. */
    private @Nullable InputException unwritten;

    private Runner(RuleBook rules, DeviceSource source, RunSettings settings, @Nullable Consumer<TraceLine> listener)
            throws DeviceUnavailableException {
        this.rules = new RuleIndex(rules);
        this.graph = new StateGraph(rules);
        this.source = source;
        this.settings = settings;
        this.listener = listener;
        try {
            this.info = opened().info();
            this.profile = departuresOf(info);
            this.ends = opened().device() instanceof PairedDevice pair
                    ? Stream.of(false, true)
                            .map(peer -> new Culprits.End(
                                    peer,
                                    pair.end(peer).info(),
                                    departuresOf(pair.end(peer).info())))
                            .toList()
                    : List.of();
        } catch (DeviceUnavailableException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private List<Departure> departuresOf(DeviceInfo device) {
        return settings.profile().apply(device).map(Profile::departures).orElse(List.of());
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

    public boolean hasHost() {
        return !settings.hosts().isEmpty();
    }

    /** The step that the case under way has reached. Any thread may ask. */
    public int step() {
        Transcript transcript = latest;
        return transcript == null ? 0 : transcript.step();
    }

    /** The calls of the last case, as far as its steps go. */
    public List<TraceLine> calls() {
        Transcript transcript = latest;
        return transcript == null ? List.of() : transcript.all();
    }

    /** Whether a call has never returned, so that only the end of the process frees what it holds. */
    public boolean leftADeviceStuck() {
        return leftStuck;
    }

    public CaseResult run(Case subject) throws DeviceUnavailableException {
        return run(subject, Pace.USUAL, null).result();
    }

    /** Writes each step to the journal before it is issued. */
    public RunResult run(Case subject, Pace pace, @Nullable Journal journal) throws DeviceUnavailableException {
        Timeouts timeouts =
                settings.timeouts().at(pace).forMessagesOf(subject.scenario().longestSend());
        long startNs = System.nanoTime();
        Attempt first = attempt(subject, timeouts, journal, null);
        // A busy machine can hold a packet up for longer than a short wait lasts; the device is not to blame for that.
        boolean doubtful = first.run() != null
                && first.ofHost().failures().isEmpty()
                && first.stop().flatMap(CaseStopped::failure).isEmpty()
                && first.run().calls().mayNeedMoreTime();
        boolean again = doubtful && pace != Pace.SEARCHING;
        Attempt attempt = again ? attempt(subject, timeouts.unhurried(), journal, null) : first;
        Findings findings = attempt.findings();
        CaseResult result = attempt.ofHost()
                .addedTo(findings.result(
                        subject,
                        attempt.stop().map(CaseStopped::getMessage).orElse(null),
                        settings.strict(),
                        Duration.ofNanos(System.nanoTime() - startNs)));
        Map<Finding, Finding> asFound = new HashMap<>();
        return new RunResult(
                ends.isEmpty() || result.findings().isEmpty()
                        ? result
                        : withCulprits(result, attempt, subject, timeouts, asFound),
                attempt.stepsTaken(),
                attempt.run() == null ? 0 : attempt.run().stepsLeftOut(),
                findings.rulesHit(),
                findings.cells(),
                doubtful && !again,
                finding -> Optional.ofNullable(attempt.run())
                        .flatMap(run -> run.evidence(asFound.getOrDefault(finding, finding))));
    }

    /** {@code asFound} gets each new finding with the one that it replaces. */
    private CaseResult withCulprits(
            CaseResult result, Attempt both, Case subject, Timeouts timeouts, Map<Finding, Finding> asFound)
            throws DeviceUnavailableException {
        Transcript ofBoth = latest;
        boolean chooses = subject.scenario().steps().stream().anyMatch(step -> step.verb() == Verb.PACKET);
        List<HostChecks.Findings> ofHosts = new ArrayList<>();
        Culprits culprits = new Culprits(
                subject.id(),
                ends.get(0),
                ends.get(1),
                both.onPeer(),
                chooses ? ends.get(EngineEnd.isPeer(info).orElse(true) ? 0 : 1) : null,
                end -> {
                    Attempt alone = attempt(subject, timeouts, null, end);
                    ofHosts.add(alone.ofHost());
                    return alone.findings()
                            .result(subject, null, false, Duration.ZERO)
                            .findings();
                });
        List<Finding> blamed = new ArrayList<>();
        for (Finding finding : result.findings()) {
            Finding named = both.ofHost().failures().contains(finding) ? finding : culprits.named(finding);
            if (blamed.isEmpty() && both.run() != null && result.outcome() == Outcome.FAILED) {
                named = both.run().pcap().map(named::withPcap).orElse(named);
            }
            asFound.put(named, finding);
            blamed.add(named);
        }
        latest = ofBoth;
        // A kernel gives many reports only once, so one that a trial drew from it must not be lost.
        return ofHosts.stream()
                .reduce(HostChecks.Findings.NONE, HostChecks.Findings::and)
                .addedTo(new CaseResult(
                        result.id(),
                        result.title(),
                        result.outcome(),
                        result.rules(),
                        result.cells(),
                        blamed,
                        result.choices(),
                        result.skipReason(),
                        result.time(),
                        result.stepsJudged(),
                        result.stepsTotal(),
                        result.unjudged()));
    }

    /** The calls that a scenario comes to, for a device that is trusted not to hang. */
    public Evidence observe(Scenario scenario) throws DeviceUnavailableException {
        ScenarioRun run = new ScenarioRun(
                scenario,
                rules,
                graph,
                opened().forScenario(scenario, settings),
                settings.timeouts(),
                new Transcript(new Case("", scenario), null),
                new Findings("", profile),
                step -> {});
        run.run();
        return run.observed();
    }

    /**
     * Has the work take steps of scenarios that stay open between calls, and gives what the watchdog and the hosts found.
     * After any such finding the device is opened afresh, and the next work gets a new {@link OpenScenarios}.
     */
    public List<Finding> drive(Consumer<OpenScenarios> work) throws DeviceUnavailableException {
        OpenDevice device = opened();
        if (scenarios == null) {
            scenarios = new OpenScenarios(rules, graph, device, settings, profile, ends, listener);
        }
        OpenScenarios driven = scenarios;
        Future<Boolean> running = caller.submit(() -> work.accept(driven), true);
        Duration limit = limit(settings.timeouts());
        while (outcome(running, Duration.ofMillis(WATCHDOG_MS)).isEmpty()) {
            if (driven.abandonIfStuck(limit)) {
                abandonCaller();
                open = null;
                break;
            }
        }
        Optional<Finding> failure = driven.failure();
        List<Finding> found = onEachHost(host -> host.afterCase(driven.latest(), failure, () -> null))
                .and(new HostChecks.Findings(List.of(), failure.stream().toList()))
                .failures();
        if (!found.isEmpty() || driven.isSpoilt()) {
            closeDevice();
        }
        return found;
    }

    /** Closes the device, and gives what its host shows then. No case may follow. */
    public HostChecks.Findings finish() {
        if (!settings.hosts().isEmpty()) {
            closeDevice();
        }
        return onEachHost(HostChecks::afterLastCase);
    }

    /** A host that shows anything is left to be booted again. */
    private HostChecks.Findings onEachHost(Function<HostChecks, HostChecks.Findings> check) {
        HostChecks.Findings all = HostChecks.Findings.NONE;
        for (Host host : settings.hosts()) {
            HostChecks.Findings own = check.apply(new HostChecks(rules.book(), host));
            if (!own.failures().isEmpty()) {
                host.reboot();
            }
            all = all.and(
                    new HostChecks.Findings(own.rules(), Seq.map(own.failures(), finding -> ofHost(host, finding))));
        }
        return all;
    }

    /** Two ends on one host share its kernel, and then neither is named. */
    private Finding ofHost(Host host, Finding finding) {
        return Objects.equals(settings.host(), settings.peerHost()) || ends.isEmpty()
                ? finding
                : ends.get(host.equals(settings.host()) ? 0 : 1).blamedFor(finding, "", "its host showed this");
    }

    @Override
    public void close() {
        closeDevice();
        caller.shutdownNow();
        settings.hosts().forEach(Host::close);
        if (unwritten != null) {
            throw unwritten;
        }
    }

    /** With {@code alone}, that end of a pair has all the QPs. */
    private Attempt attempt(Case subject, Timeouts timeouts, @Nullable Journal journal, Culprits.@Nullable End alone)
            throws DeviceUnavailableException {
        Transcript transcript = new Transcript(subject, listener);
        latest = transcript;
        Findings findings = new Findings(subject.id(), alone == null ? profile : alone.profile());
        Scenario scenario = subject.scenario();
        ScenarioRun run = null;
        Set<String> onPeer = Set.of();
        Optional<CaseStopped> stop = Optional.empty();
        if (journal != null) {
            journal.begin(scenario);
        }
        try {
            OpenDevice used =
                    alone == null ? opened().forScenario(scenario, settings) : opened().alone(alone.isPeer(), settings);
            onPeer = used.device() instanceof PairedDevice pair ? Placement.onPeer(pair, scenario) : onPeer;
            run = new ScenarioRun(
                    scenario,
                    rules,
                    graph,
                    used,
                    timeouts,
                    transcript,
                    findings,
                    journal == null ? step -> {} : journal::add);
            stop = await(run, timeouts, transcript);
        } catch (HostLostException onReopening) {
            if (settings.hosts().isEmpty()) {
                throw onReopening;
            }
        }
        int steps = run == null ? 0 : run.stepsTaken();
        Optional<Finding> failure = stop.flatMap(CaseStopped::failure);
        HostChecks.Findings ofHost =
                onEachHost(host -> host.afterCase(transcript, failure, () -> Journal.textOf(scenario, steps)));
        if (!ofHost.failures().isEmpty()) {
            closeDevice();
        }
        return new Attempt(findings, run, stop, ofHost, onPeer);
    }

    private Optional<CaseStopped> await(ScenarioRun run, Timeouts timeouts, Transcript transcript)
            throws DeviceUnavailableException {
        Future<Optional<CaseStopped>> running = caller.submit(run::run);
        while (true) {
            Optional<Optional<CaseStopped>> ended = outcome(running, Duration.ofMillis(WATCHDOG_MS));
            if (ended.isPresent()) {
                if (!run.isTornDown() || !run.calls().findings().newViolations().isEmpty()) {
                    closeDevice();
                }
                return ended.get();
            }
            Optional<Call> stuck = transcript.stuck(limit(timeouts));
            if (stuck.isPresent()) {
                CaseStopped stop = run.calls()
                        .unanswered(
                                stuck.get(),
                                "no return within "
                                        + CallText.time(limit(timeouts).toNanos()));
                stop.failure().ifPresent(failure -> run.calls().findings().add(failure, null));
                transcript.abandon();
                abandonCaller();
                // Closing it would free objects under the call that is still in it.
                open = null;
                return Optional.of(stop);
            }
        }
    }

    private Duration limit(Timeouts timeouts) {
        return timeouts.hang().multipliedBy(settings.hosts().isEmpty() ? 1 : CALLS_ON_A_HOST);
    }

    private OpenDevice opened() throws DeviceUnavailableException {
        if (open == null) {
            Duration limit = limit(settings.timeouts());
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
        scenarios = null;
        if (closing != null) {
            try {
                caller.submit(closing.device()::close)
                        .get(limit(settings.timeouts()).toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException | ExecutionException e) {
                // The case has its result already, and the next one opens the device afresh.
                if (e.getCause() instanceof InputException failed) {
                    unwritten = failed;
                } else {
                    abandonCaller();
                }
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
