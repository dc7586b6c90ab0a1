package io.qpkit.cli.run;

import io.qpkit.cli.console.ExitStatus;
import io.qpkit.cli.console.Streams;
import io.qpkit.internal.kit.inject.SeededBug;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "faults",
        description = "Lists the seeded bugs that --inject takes, with the rules that each breaks.",
        footer = {"  qpkit faults", "  qpkit run --inject unsignaled-flush-dropped --filter flush/rc/rts"})
public final class FaultsCommand implements Callable<Integer> {
    private final Streams streams;

    public FaultsCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() {
        int width = SeededBug.all().stream()
                        .mapToInt(bug -> bug.name().length())
                        .max()
                        .orElseThrow()
                + 2;
        for (SeededBug bug : SeededBug.all()) {
            streams.out()
                    .println(bug.name() + " ".repeat(width - bug.name().length()) + bug.description() + " ["
                            + String.join(", ", bug.rules()) + "]");
        }
        return ExitStatus.OK;
    }
}
