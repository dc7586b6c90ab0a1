package io.qpkit.cli;

import static io.qpkit.cli.Invocation.qpkit;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailOnTest {
    @TempDir
    Path folder;

    private Invocation run(String out, Object... more) {
        return qpkit(Stream.concat(
                        Stream.of("run", "--shrink", "0", "--out", folder.resolve(out), "--filter", "sqd/u?/held"),
                        Stream.of(more))
                .toArray());
    }

    private Path list(String text) throws IOException {
        return Files.writeString(folder.resolve("known.yaml"), text);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void casesThatBecomeSkipsFailTheRunOnlyIfAskedTo(boolean asList) throws IOException {
        run("old").outputOf(0);
        Path baseline = asList ? list(qpkit("baseline", folder.resolve("old")).outputOf(0)) : folder.resolve("old");
        Object[] onEfa = {"--device", "soft:efa", "--profile", "efa", "--baseline", baseline};

        run("new", onEfa).outputOf(0);
        assertThat(run(
                                "new",
                                Stream.concat(Stream.of(onEfa), Stream.of("--fail-on", "change"))
                                        .toArray())
                        .outputOf(1))
                .contains("Failed on now-skipped: sqd/uc/held");
        assertThat(folder.resolve("new/junit.xml")).content().contains("errors=\"1\"", "Failed on now-skipped");
        qpkit("report", folder.resolve("new"), "--out", folder.resolve("again")).outputOf(1);
        run("same", "--baseline", baseline, "--fail-on", "change").outputOf(0);
    }

    @Test
    void casesThatAreMissingFailARunOrADiffButThoseOfAnotherShardDoNot() {
        run("old", "--filter", "sqd/rc/held").outputOf(0);
        Path old = folder.resolve("old");

        assertThat(run("new", "--baseline", old, "--fail-on", "missing").outputOf(1))
                .contains("Failed on missing: 1 case", "sqd/rc/held");
        run("shard", "--filter", "sqd/rc/held", "--shard", "1/2", "--baseline", old, "--fail-on", "missing")
                .outputOf(0);
        assertThat(qpkit("diff", old, folder.resolve("new")).outputOf(0))
                .contains("No difference in the 2 cases that both have; not compared: 1 only in A");
        qpkit("diff", old, folder.resolve("new"), "--fail-on", "missing").outputOf(1);
    }

    @Test
    void aStaleDepartureFailsTheRunIfAskedTo() throws IOException {
        Path profile = Files.writeString(folder.resolve("lab.yaml"), """
                version: 1
                name: lab
                title: Lab
                basis: source
                origin: lab.c
                departures:
                  - {rule: sqd.resumes, cases: sqd/uc/held, says: Held sends stay., source: lab_modify}
                """);

        run("out", "--profile", profile).outputOf(0);
        assertThat(run("out", "--profile", profile, "--fail-on", "STALE").outputOf(1))
                .contains("Failed on stale: sqd.resumes");
    }

    @Test
    void oneShouldRuleFailsAndTheOthersStillWarn() {
        Object[] words = {
            "run",
            "--device",
            "soft:rxe",
            "--profile",
            "none",
            "--shrink",
            "0",
            "--out",
            folder,
            "--filter",
            "range/rc/*/timeout-above",
            "--filter",
            "range/rc/*/retry-cnt-above",
            "--filter",
            "range/rc/*/min-rnr-timer-above"
        };
        qpkit(words).outputOf(0);

        assertThat(qpkit(Stream.concat(Stream.of(words), Stream.of("--fail-on", "range.rnr-timer"))
                                .toArray())
                        .outputOf(1))
                .contains("1 bug:", "BUG range.rnr-timer", "WARN range/rc/", "--fail-on range.rnr-timer --filter");
    }

    @Test
    void aConditionThatCouldNeverBeMetIsBadUsage() {
        run("out", "--fail-on", "now-skipped").assertError(2, "needs a baseline");
        run("out", "--fail-on", "stale").assertError(2, "needs a profile");
        run("out", "--fail-on", "stael").assertError(2, "did you mean stale?");
        run("out", "--fail-on", "transition.reset-to-err").assertError(2, "'may' rule");
        qpkit("fuzz", "--fail-on", "skipped", "--out", folder).assertError(2, "fuzz runs no fixed cases");
        qpkit("soak", "--fail-on", "skipped", "--out", folder).assertError(2, "soak runs no fixed cases");
    }

    @Test
    void anExcludedCaseIsNotRunAndIsReportedAsSkipped() {
        run("old").outputOf(0);

        assertThat(run(
                                "new",
                                "--inject",
                                "sqd-starts-sends",
                                "--exclude",
                                "*/uc/*",
                                "--baseline",
                                folder.resolve("old"),
                                "--fail-on",
                                "change,skipped")
                        .outputOf(0))
                .contains("1  left out by --exclude", "1 passed, 0 failed, 0 warned, 0 known, 1 skipped");
        run("out", "--exclude", "sqd/uc/hled").assertError(2, "--exclude matches nothing");
        run("out", "--exclude", "sqd").assertError(2, "leaves no case");
    }

    @Test
    void aListExcusesOnlyItsRulesInItsCasesAndAFixedBugCanFailTheRun() throws IOException {
        String text = "version: 1\nbugs:\n  - {id: Ticket-12, breaks: %s, cases: %s}\nselected: sqd/u?/held\n";
        Object[] faulty = {"--inject", "sqd-resume-needs-doorbell", "--baseline", folder.resolve("known.yaml")};

        list(text.formatted("sqd.resumes", "sqd"));
        assertThat(run("out", faulty).outputOf(0)).contains("BUG ticket-12 (standing)");
        assertThat(run("out", "--baseline", folder.resolve("known.yaml"), "--fail-on", "fixed")
                        .outputOf(1))
                .contains("Failed on fixed: ticket-12");
        list(text.formatted("sqd.resumes at poll_cq", "sqd/uc"));
        assertThat(run("out", faulty).outputOf(1)).contains("fails where the baseline does not have it: sqd/ud/held");
        list(text.formatted("sqd.resumes at query_qp", "sqd"));
        run("out", faulty).outputOf(1);
        list(text.formatted("sqd.resume", "sqd"));
        run("out", faulty).assertError(2, "known.yaml:3", "did you mean sqd.resumes?");
    }
}
