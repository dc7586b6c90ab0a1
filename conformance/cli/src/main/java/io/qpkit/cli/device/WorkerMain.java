package io.qpkit.cli.device;

import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.worker.Worker;
import io.qpkit.rules.RuleBook;
import java.io.IOException;
import picocli.CommandLine;

/** The entry point of a worker process. Its arguments are {@link RunOptions#words}. */
public final class WorkerMain {
    private WorkerMain() {}

    public static void main(String[] args) throws IOException {
        RunOptions options = new RunOptions();
        new CommandLine(options).setExpandAtFiles(false).parseArgs(args);
        RuleBook rules = RuleBook.standard();
        Worker.serve(rules, listener -> {
            Adapters adapters = new Adapters();
            return Runner.open(rules, options.prepareDevice(adapters), options.settings(adapters), listener);
        });
    }
}
