package io.qpkit.cli;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.run.HostChecks;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Runs jobs ahead of their turn, on several devices at once. */
final class Lanes implements CaseRun.Source {
    /** Each runner has a device of its own. */
    interface Runners {
        Runner open() throws DeviceUnavailableException;
    }

    private static final int ENGINES = 4;

    /** More than there may be processors: most of a machine's time goes in waiting for what its driver never does. */
    private static final int MACHINES = 6;

    private final IdentityHashMap<Job, CompletableFuture<CaseResult>> results = new IdentityHashMap<>();
    private final List<CompletableFuture<HostChecks.Findings>> endings = new ArrayList<>();
    private final DeviceInfo device;
    private volatile boolean closed;

    private Lanes(Runners runners, List<Job> jobs, List<Queue<Job>> queues) throws DeviceUnavailableException {
        jobs.forEach(job -> results.put(job, new CompletableFuture<>()));
        Runner first = runners.open();
        device = first.device();
        for (Queue<Job> queue : queues) {
            Runners own = endings.isEmpty() ? () -> first : runners;
            endings.add(CompletableFuture.supplyAsync(
                    () -> work(own, queue), lane -> new Thread(lane, "qpkit-lane").start()));
        }
    }

    /** Each job has a fixed lane, so a run still repeats exactly. */
    static Lanes ofEngines(Runners runners, List<Job> jobs) throws DeviceUnavailableException {
        List<Queue<Job>> queues =
                Stream.<Queue<Job>>generate(ArrayDeque::new).limit(ENGINES).toList();
        for (int at = 0; at < jobs.size(); at++) {
            queues.get(at % ENGINES).add(jobs.get(at));
        }
        return new Lanes(runners, jobs, queues);
    }

    /** A job goes to the first machine that is free. */
    static Lanes ofMachines(Runners runners, List<Job> jobs) throws DeviceUnavailableException {
        return new Lanes(runners, jobs, Collections.nCopies(MACHINES, new ConcurrentLinkedQueue<>(jobs)));
    }

    private HostChecks.Findings work(Runners runners, Queue<Job> queue) {
        try (Runner runner = runners.open()) {
            for (Job job = queue.poll(); job != null && !closed; job = queue.poll()) {
                resultOf(job).complete(runner.run(job.subject()));
            }
            return closed ? HostChecks.Findings.NONE : runner.finish();
        } catch (DeviceUnavailableException | RuntimeException | Error e) {
            results.values().forEach(result -> result.completeExceptionally(e));
            throw new CompletionException(e);
        }
    }

    private CompletableFuture<CaseResult> resultOf(Job job) {
        return Objects.requireNonNull(results.get(job));
    }

    @Override
    public DeviceInfo device() {
        return device;
    }

    @Override
    public CaseResult run(Job job) throws DeviceUnavailableException {
        return await(resultOf(job));
    }

    @Override
    public Optional<CaseResult> finishedEarly(Job job) {
        return Optional.ofNullable(resultOf(job).exceptionally(failure -> null).getNow(null));
    }

    @Override
    public HostChecks.Findings finish() throws DeviceUnavailableException {
        HostChecks.Findings all = HostChecks.Findings.NONE;
        for (Future<HostChecks.Findings> ending : endings) {
            all = all.and(await(ending));
        }
        return all;
    }

    private static <T> T await(Future<T> work) throws DeviceUnavailableException {
        return Runner.outcome(work, Duration.ofNanos(Long.MAX_VALUE)).orElseThrow();
    }

    @Override
    public void close() {
        closed = true;
    }
}
