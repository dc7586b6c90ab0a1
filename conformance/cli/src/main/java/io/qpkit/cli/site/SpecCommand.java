package io.qpkit.cli.site;

import io.qpkit.cli.console.ExitStatus;
import io.qpkit.cli.console.Streams;
import io.qpkit.cli.console.Version;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "spec",
        description = "Writes the reference site: transitions, attributes, errors, rules and drivers.",
        exitCodeList = {"0:The site was written", "2:Bad usage, or the folder cannot be written"},
        footer = {"  qpkit spec --out reference && xdg-open reference/index.html"})
public final class SpecCommand implements Callable<Integer> {
    private final Streams streams;

    @Option(names = "--out", paramLabel = "DIR", description = "The folder for the site. Default: ${DEFAULT-VALUE}.")
    private Path out = Path.of("qpkit-out", "spec");

    public SpecCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws DeviceUnavailableException, IOException {
        Path index = new ReferenceSite(RuleBook.standard(), Version.number()).writeTo(out);
        streams.out().println(index.toAbsolutePath().normalize().toUri());
        return ExitStatus.OK;
    }
}
