package io.qpkit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.cli.console.Streams;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** One use of the command, in this process. */
record Invocation(int status, String out, String err) {
    static Invocation qpkit(Object... args) {
        return withInput(InputStream.nullInputStream(), args);
    }

    static Invocation withInput(String in, Object... args) {
        return withInput(new ByteArrayInputStream(in.getBytes(UTF_8)), args);
    }

    static Invocation withInput(InputStream in, Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Qpkit.execute(
                new Streams(in, new PrintWriter(out), new PrintWriter(err), false),
                Arrays.stream(args).map(Object::toString).toArray(String[]::new));
        return new Invocation(status, out.toString(), err.toString());
    }

    String outputOf(int expectedStatus) {
        assertThat(status).as(err + out).isEqualTo(expectedStatus);
        return out;
    }

    void assertError(int expectedStatus, String... parts) {
        assertThat(status).as(err).isEqualTo(expectedStatus);
        assertThat(err).startsWith("qpkit: ").contains(parts).doesNotContain("\tat ");
    }
}
