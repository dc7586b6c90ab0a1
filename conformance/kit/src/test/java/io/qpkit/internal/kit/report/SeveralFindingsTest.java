package io.qpkit.internal.kit.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeveralFindingsTest {
    private static final String[] SHOWN = {"first wanted", "second wanted", "a was not judged", "b was not judged"};

    private final RunReport report = SampleRuns.of(
            "soft",
            false,
            Ending.COMPLETE,
            new CaseResult(
                            "twice",
                            "Two rules broken",
                            Outcome.FAILED,
                            List.of(SampleRuns.MUST, SampleRuns.UNREACHED),
                            Set.of(),
                            List.of(
                                    new Finding(SampleRuns.MUST, List.of(), SHOWN[0]),
                                    new Finding(SampleRuns.UNREACHED, List.of(), SHOWN[1])),
                            List.of(),
                            null,
                            Duration.ZERO)
                    .withSteps(7, 10, List.of(SHOWN[2])),
            SampleRuns.passed("passed").withSteps(4, 5, List.of(SHOWN[3])),
            SampleRuns.skipped("skipped", "no XRC").withSteps(1, 100, List.of()));

    @Test
    void theConsoleShowsEveryFailureAndWhatWasNotJudged() {
        StringWriter text = new StringWriter();
        ConsoleReport console = new ConsoleReport(new PrintWriter(text), report.plan(), ConsoleReport.Detail.FAILURES);
        report.results().forEach(console::printCase);
        console.printSummary(report);

        assertThat(text.toString())
                .contains(SHOWN)
                .contains("11 of 15 steps were judged")
                .doesNotContain("WARN");
        assertThat(report.failures()).containsOnlyKeys(SampleRuns.MUST, SampleRuns.UNREACHED);
    }

    @Test
    void soDoesEveryFile(@TempDir Path folder) throws IOException {
        ReportFolder reports = ReportFolder.prepare(folder);
        reports.write(report);

        for (Path file : reports.files()) {
            assertThat(Files.readString(file)).as("%s", file).contains(SHOWN);
        }
        JsonNode json = new ObjectMapper().readTree(JsonReport.fileOf(folder).toFile());
        assertThat(json.at("/summary/steps_judged").intValue()).isEqualTo(11);
        assertThat(json.at("/summary/steps_total").intValue()).isEqualTo(15);
    }
}
