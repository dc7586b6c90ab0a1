package io.qpkit.cli;

import io.qpkit.internal.kit.fuzz.Execution;
import io.qpkit.internal.kit.report.Printable;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.run.HostChecks;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.scenario.Journal;
import io.qpkit.internal.kit.worker.Order;
import io.qpkit.internal.kit.worker.Supervisor;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;

/** Where cases run: in this process, or in a worker if a device in it could crash it. */
sealed interface Target extends CaseRun.Source {
    int FROZEN_SECONDS = 30;

    static Target open(RuleBook rules, RunOptions options, Adapters adapters, Streams streams)
            throws DeviceUnavailableException {
        return !options.isElsewhere() && options.runsNativeCode(adapters)
                ? new InWorker(new Supervisor(
                        rules,
                        new Supervisor.Launch(
                                WorkerMain.class, options.words(), line -> passOn(line, streams), FROZEN_SECONDS)))
                : new InProcess(options.runners(rules, adapters, streams).open());
    }

    static void passOn(String providerOutput, Streams streams) {
        streams.err().println(Printable.of(providerOutput.replace('\t', ' ')));
        streams.err().flush();
    }

    Execution.Executor executor(Journal journal);

    record InProcess(Runner runner) implements Target {
        @Override
        public DeviceInfo device() {
            return runner.device();
        }

        @Override
        public CaseResult run(Job job) throws DeviceUnavailableException {
            return runner.run(job.subject());
        }

        @Override
        public Execution.Executor executor(Journal journal) {
            return Execution.by(runner, journal);
        }

        @Override
        public HostChecks.Findings finish() {
            return runner.finish();
        }

        @Override
        public void close() {
            runner.close();
        }
    }

    record InWorker(Supervisor supervisor) implements Target {
        @Override
        public DeviceInfo device() {
            return supervisor.device();
        }

        @Override
        public CaseResult run(Job job) throws DeviceUnavailableException {
            return supervisor.run(
                    new Order(job.subject().id(), job.yaml()), job.subject().scenario());
        }

        @Override
        public Execution.Executor executor(Journal journal) {
            return supervisor.attempts(journal);
        }

        @Override
        public void close() throws DeviceUnavailableException {
            supervisor.close();
        }
    }
}
