package io.qpkit.cli;

import io.qpkit.internal.kit.inject.Injection;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "faults",
        description = "Lists the seeded faults that --inject takes, with the rules that each breaks.",
        footer = {"  qpkit faults", "  qpkit run --inject unsignaled-flush-dropped --filter flush/rc/rts"})
final class FaultsCommand implements Callable<Integer> {
    private final Streams streams;

    FaultsCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() {
        int width = Injection.all().stream()
                        .mapToInt(fault -> fault.name().length())
                        .max()
                        .orElseThrow()
                + 2;
        for (Injection fault : Injection.all()) {
            streams.out()
                    .println(fault.name() + " ".repeat(width - fault.name().length()) + fault.says() + " ["
                            + String.join(", ", fault.rules()) + "]");
        }
        return ExitStatus.OK;
    }
}
