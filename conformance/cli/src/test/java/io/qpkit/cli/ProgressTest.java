package io.qpkit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.cli.console.Progress;
import io.qpkit.cli.console.ReadProgress;
import io.qpkit.cli.console.Streams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final StringWriter err = new StringWriter();
    private long nowNs;

    private Progress progress(boolean terminal, int total) {
        Streams streams = new Streams(
                InputStream.nullInputStream(), new PrintWriter(Writer.nullWriter()), new PrintWriter(err), terminal);
        return new Progress(streams, total, () -> nowNs);
    }

    @Test
    void aPipeGetsAPlainLineEveryThousandCasesOrTenSeconds() {
        Progress progress = progress(false, 1500);
        for (int done = 1; done <= 1500; done++) {
            nowNs += done == 1200 ? 10_000_000_000L : 1;
            progress.show(done, 2);
        }
        progress.erase();
        assertThat(err).hasToString("1000 of 1500, 2 failed\n1200 of 1500, 2 failed\n");
    }

    @Test
    void onlyATerminalShowsTheStepsOfALongCase() {
        progress(false, 1).show(0, 0, 100, 400);
        assertThat(err).hasToString("");
        progress(true, 1).show(0, 0, 200, 400);
        assertThat(err.toString()).endsWith("[###############---------------] 0 of 1, 0 failed; step 200 of 400");
    }

    @Test
    void aTerminalGetsOneLineThatIsRedrawnAndThenErased() {
        Progress progress = progress(true, 4);
        progress.show(1, 0);
        nowNs += 1_000_000_000L;
        progress.show(2, 1);
        progress.show(3, 1);
        progress.erase();
        assertThat(err.toString())
                .contains("1 of 4", "\r\033[K[###############---------------] 2 of 4, 1 failed")
                .doesNotContain("\n", "3 of 4")
                .endsWith("\r\033[K");
    }

    @Test
    void aSlowReadShowsItsShareAndErasesIt() throws IOException {

        try (InputStream in = new ReadProgress(
                new ByteArrayInputStream(new byte[100]), new PrintWriter(err), "a.trace", 100, () -> nowNs)) {
            in.readNBytes(10);
            assertThat(err.toString()).isEmpty();
            nowNs = 1_000_000_000L;
            in.readNBytes(30);
        }
        assertThat(err.toString()).isEqualTo(Progress.ERASE_LINE + "40% of a.trace" + Progress.ERASE_LINE);
    }
}
