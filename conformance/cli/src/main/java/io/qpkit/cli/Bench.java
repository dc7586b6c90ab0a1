package io.qpkit.cli;

import io.qpkit.internal.kit.fuzz.Attempt;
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
sealed interface Bench extends Session.Source {
    int FROZEN_SECONDS = 30;

    static Bench open(RuleBook rules, RunOptions options, Adapters adapters, Streams streams)
            throws DeviceUnavailableException {
        return !options.isElsewhere() && options.runsNativeCode(adapters)
                ? new Apart(new Supervisor(
                        rules,
                        new Supervisor.Launch(
                                WorkerMain.class, options.words(), line -> passOn(line, streams), FROZEN_SECONDS)))
                : new Here(options.runners(rules, adapters, streams).open());
    }

    static void passOn(String providerOutput, Streams streams) {
        streams.err().println(Printable.of(providerOutput.replace('\t', ' ')));
        streams.err().flush();
    }

    Attempt.Maker attempts(Journal journal);

    record Here(Runner runner) implements Bench {
        @Override
        public DeviceInfo device() {
            return runner.device();
        }

        @Override
        public CaseResult run(Job job) throws DeviceUnavailableException {
            return runner.run(job.subject());
        }

        @Override
        public Attempt.Maker attempts(Journal journal) {
            return Attempt.by(runner, journal);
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

    record Apart(Supervisor supervisor) implements Bench {
        @Override
        public DeviceInfo device() {
            return supervisor.device();
        }

        @Override
        public CaseResult run(Job job) throws DeviceUnavailableException {
            return supervisor.run(
                    new Order(job.subject().id(), job.yaml()),
                    job.subject().scenario().title());
        }

        @Override
        public Attempt.Maker attempts(Journal journal) {
            return supervisor.attempts(journal);
        }

        @Override
        public void close() throws DeviceUnavailableException {
            supervisor.close();
        }
    }
}
