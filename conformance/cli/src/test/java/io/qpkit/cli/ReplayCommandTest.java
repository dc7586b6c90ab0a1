package io.qpkit.cli;

import static io.qpkit.cli.Invocation.qpkit;
import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.rules.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayCommandTest {
    @TempDir
    Path folder;

    @Test
    void aScenarioThatPassesShowsTheRulesThatJudgedIt() throws IOException {
        Path file = Scenarios.flush(folder, "flush.yaml");
        assertThat(qpkit("replay", file, file).outputOf(0))
                .contains("PASS " + file + "  Entering ERR flushes a receive", "flush.recv", "1 passed, 0 failed");
    }

    @Test
    void aFailureSaysHowToReplayItAndCanBeReported() throws IOException {
        Path file = Scenarios.flush(folder, "my flush.yaml");
        assertThat(qpkit("replay", "--device", TestDevices.DEAF, file, "--out", folder)
                        .outputOf(1))
                .contains("FAIL " + file, "again: qpkit replay --device test-deaf '" + file + "'");
        assertThat(Report.in(folder).outcomes()).containsExactly("failed");
    }

    @Test
    void aFileSavedOnWindowsGivesTheSameResult() throws IOException {
        Path file = Scenarios.flush(folder, "flush.yaml");
        Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
        assertThat(qpkit("replay", file).outputOf(0)).contains("1 passed");
    }

    @Test
    void oneBadFileStopsAllBeforeAnyRuns() throws IOException {
        Path good = Scenarios.flush(folder, "good.yaml");
        Path bad = Files.writeString(
                folder.resolve("bad.yaml"), Files.readString(good).replace("post_recv", "post_rcv"));
        Invocation result = qpkit("replay", good, bad);
        result.assertError(2, bad + ":6:", "did you mean post_recv?");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void aFileThatCannotBeReadIsNamedWithTheCause() throws IOException {
        qpkit("replay", folder.resolve("none.yaml")).assertError(2, "none.yaml: no such file");
        qpkit("replay", folder).assertError(2, "cannot read " + folder);
        qpkit("replay", Files.write(folder.resolve("big.yaml"), new byte[Yaml.MAX_BYTES + 1]))
                .assertError(2, "limit of 1 MiB");
        qpkit("replay").assertError(2, "FILE");
    }
}
