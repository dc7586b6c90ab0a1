package io.qpkit.cli.console;

import io.qpkit.internal.kit.report.Printable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** The command's standard streams. Writers are buffered: flush what has to be seen at once. */
public record Streams(InputStream in, PrintWriter out, PrintWriter err, boolean terminal) {
    /** The launcher says whether output goes to a terminal, which Java 17 cannot ask of one stream. */
    public static Streams ofProcess() {
        return new Streams(
                System.in,
                writer(FileDescriptor.out),
                writer(FileDescriptor.err),
                Boolean.getBoolean("qpkit.terminal"));
    }

    /** A message is one line, but for the indented lines of another program that it quotes. */
    public void printError(String message) {
        for (String line : ("qpkit: " + message).split("\n(?=  )", -1)) {
            err.println(Printable.of(line));
        }
        err.flush();
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(new FileOutputStream(descriptor), false, StandardCharsets.UTF_8);
    }
}
