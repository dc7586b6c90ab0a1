package io.qpkit.cli;

import io.qpkit.cli.console.Streams;
import io.qpkit.cli.console.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the archive's man page and bash completion into the given {@code share} folder. The build runs it. */
public final class ShellFiles {
    private ShellFiles() {}

    public static void main(String[] args) throws IOException {
        CommandLine qpkit = Qpkit.commandLine(Streams.ofProcess());
        write(Path.of(args[0], "man/man1/qpkit.1"), ManPage.of(qpkit.getCommandSpec(), Version.number()));
        write(Path.of(args[0], "bash-completion/completions/qpkit"), AutoComplete.bash("qpkit", qpkit));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
