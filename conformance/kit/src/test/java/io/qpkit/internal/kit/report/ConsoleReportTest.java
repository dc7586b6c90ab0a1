package io.qpkit.internal.kit.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.report.ConsoleReport.Detail;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ConsoleReportTest {
    private static String print(RunReport report, Detail detail) {
        StringWriter text = new StringWriter();
        ConsoleReport console = new ConsoleReport(new PrintWriter(text), report.plan(), detail);
        console.printHeading();
        report.results().forEach(console::printCase);
        console.printSummary(report);
        console.printTally(report);
        return text.toString();
    }

    private final String whole = print(SampleRuns.mixed(true, Ending.COMPLETE), Detail.FAILURES);

    @Test
    void aFailureShowsItsRuleItsStepsAndHowToSeeItAgain() {
        assertThat(whole).contains("""
                FAIL flush/rc/rts/unsignaled-send                      rule flush.send.unsignaled (must)
                  Every outstanding send completes with WR_FLUSH_ERR on entering ERR, signaled or not.
                    4  post_send  a  SEND wr_id=7 unsignaled  -> ok
                    5  modify_qp  a  RTS -> ERR               -> ok
                    6  poll_cq    a.send                      -> nothing within 2 s
                       expected   wr_id=7 WR_FLUSH_ERR
                  again: qpkit run --filter flush/rc/rts/unsignaled-send
                """);
    }

    @Test
    void warningsSkipsAndChoicesAreGroupedAndCountedByCase() {
        assertThat(whole)
                .containsOnlyOnce("WARN ")
                .contains("WARN range/one", "the same rule in 1 case more", "2  no XRC")
                .containsPattern("transition.reset-to-err +refused \\(1 case\\)")
                .endsWith("\n1 passed, 1 failed, 2 warned, 0 known, 2 skipped in 1.0 s\n");
    }

    @Test
    void aSkippedCaseCoversNothing() {
        assertThat(whole).contains("1 of 2 transition cells, 3 of 4 rules", SampleRuns.UNREACHED.id());
    }

    @Test
    void aPartOfTheSuiteListsNoGaps() {
        assertThat(print(SampleRuns.mixed(false, Ending.COMPLETE), Detail.FAILURES))
                .contains("3 of 4 rules")
                .doesNotContain(SampleRuns.UNREACHED.id());
        assertThat(print(SampleRuns.mixed(true, Ending.INTERRUPTED), Detail.FAILURES))
                .contains("The run was interrupted after 6 of 10 cases.")
                .doesNotContain(SampleRuns.UNREACHED.id());
    }

    @Test
    void inDetailAPassNamesTheRulesThatItWasJudgedBy() {
        assertThat(print(SampleRuns.mixed(false, Ending.COMPLETE), Detail.EVERY_CASE))
                .containsSubsequence("PASS transition/rc/one  A title", SampleRuns.MAY.sentence(), "WARN range/two")
                .contains("SKIP create/xrc/one  no XRC");
    }

    @Test
    void aDevicesTextCannotSteerTheTerminal() {
        String text = "x\033[2J\ry";
        RunReport report = SampleRuns.of(
                text, true, Ending.COMPLETE, SampleRuns.failed(text, text), SampleRuns.skipped(text, text));
        for (Detail detail : Detail.values()) {
            assertThat(print(report, detail)).doesNotContain("\033", "\r").contains("u001b[2J");
        }
    }
}
