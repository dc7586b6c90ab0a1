package io.qpkit.cli;

import static io.qpkit.cli.Invocation.qpkit;
import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.cli.console.Streams;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.apache.commons.io.output.BrokenWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QpkitTest {
    @ParameterizedTest
    @ValueSource(strings = {"run", "replay", "explain", "devices"})
    void everyCommandIsListedAndHasItsOwnExamples(String command) {
        assertThat(qpkit("--help").outputOf(0)).contains("\n  " + command + " ");
        assertThat(qpkit(command, "--help").outputOf(0)).contains("Examples:\n  qpkit " + command);
    }

    @Test
    void theVersionComesFromTheBuild() {
        assertThat(qpkit("--version").outputOf(0)).matches("qpkit \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @Test
    void withNoArgumentsItPrintsItsUsageAsAnError() {
        Invocation result = qpkit();
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).startsWith("Usage: qpkit");
    }

    @Test
    void badUsageGetsTheNearestValidWord() {
        qpkit("explian").assertError(2, "did you mean explain?");
        qpkit("explain", "--bacth", "x").assertError(2, "did you mean --batch?", "qpkit explain --help");
        qpkit("explain", "--mask", "state", "port").assertError(2, "unexpected argument 'port'");
        qpkit("explain", "--mask").assertError(2, "--mask");
    }

    @Test
    void outputThatWasLostIsNotASuccess() {
        StringWriter err = new StringWriter();
        Streams streams = new Streams(
                InputStream.nullInputStream(), new PrintWriter(new BrokenWriter()), new PrintWriter(err), false);
        assertThat(Qpkit.execute(streams, "--version")).isEqualTo(2);
        assertThat(err.toString()).contains("cannot write to standard output");
    }
}
