package io.qpkit.cli.device;

import io.qpkit.internal.kit.fuzz.Execution;
import io.qpkit.internal.kit.run.Pace;
import io.qpkit.internal.kit.scenario.Journal;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Runs scenarios that are no cases on the devices of a pool, each job with a journal of its own. */
public final class PoolExecutor implements Execution.Executor, AutoCloseable {

    private final DevicePool pool;
    private final Path folder;
    private final List<Journal> journals;
    private Runnable whileWaiting = () -> {};

    /** Only a device that cannot take its process or machine down may go without being {@code journaled}. */
    public PoolExecutor(DevicePool pool, Path folder, boolean journaled) {
        this.pool = pool;
        this.folder = folder;
        this.journals = IntStream.range(0, journaled ? pool.jobs() : 0)
                .mapToObj(job -> Journal.in(folder, job))
                .toList();
    }

    public void whileWaiting(Runnable action) {
        whileWaiting = action;
    }

    public List<Path> journals() {
        return Seq.map(journals, Journal::file);
    }

    @Override
    public Execution execute(Scenario scenario, Pace pace) throws DeviceUnavailableException {
        whileWaiting.run();
        return submit(scenario, pace).await();
    }

    @Override
    public Execution.Pending start(Scenario scenario) {
        return submit(scenario, Pace.SEARCHING);
    }

    private Execution.Pending submit(Scenario scenario, Pace pace) {
        Future<Execution> result = pool.submit((target, job) -> {
            if (!journals.isEmpty()) {
                return target.executor(journals.get(job)).execute(scenario, pace);
            }
            try {
                return target.executor(null).execute(scenario, pace);
            } catch (RuntimeException bugInQpkit) {
                Journal.leave(folder, job, scenario);
                throw bugInQpkit;
            }
        });
        return () -> pool.await(result, whileWaiting);
    }

    /** For a run that has ended well. */
    public void discardJournals() throws IOException {
        for (Journal journal : journals) {
            journal.discard();
        }
    }

    @Override
    public void close() throws IOException {
        for (Journal journal : journals) {
            journal.close();
        }
    }
}
