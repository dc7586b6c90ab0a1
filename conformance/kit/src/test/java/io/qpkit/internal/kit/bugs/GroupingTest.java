package io.qpkit.internal.kit.bugs;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.inject.SeededBug;
import io.qpkit.internal.kit.result.Bug;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.kit.run.DeviceSource;
import io.qpkit.internal.kit.run.RunSettings;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.run.Symptom;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.suite.Suite;
import io.qpkit.internal.profile.Globs;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceUnavailableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class GroupingTest {
    private static final RuleBook RULES = RuleBook.standard();
    private static final List<Case> SUITE = Suite.cases(RULES);

    private static List<Bug> bugs(String filter, String... seeded) {
        Globs globs = new Globs(List.of(filter.split(" ", -1)));
        DeviceSource source = () -> {
            Device device = SoftRoce.inMemory();
            for (String name : seeded) {
                device = SeededBug.named(name).wrap(device);
            }
            return device;
        };
        List<CaseResult> results = new ArrayList<>();
        try (Runner runner = Runner.open(RULES, source, RunSettings.standard())) {
            for (Case each : SUITE) {
                if (globs.take(each.id())) {
                    results.add(runner.run(each));
                }
            }
        } catch (DeviceUnavailableException e) {
            throw new AssertionError(e);
        }
        return Grouping.of(results, List.of(), Finding::fails);
    }

    @Test
    void oneCauseUnderManyRulesIsOneBug() {
        assertThat(bugs("flush/uc/sqd ops/uc/sqd sqd/uc", "sqd-starts-sends"))
                .singleElement()
                .satisfies(bug -> assertThat(bug.rules()).hasSizeGreaterThan(2));
    }

    @Test
    void aWrongAttributeIsOneBugWhoeverMadeTheModifies() {
        assertThat(bugs("cm/connect ops/rc transition/rc/rtr-rts", "query-swaps-retry-counts"))
                .hasSize(1);
    }

    @Test
    void aRefusedSendThatReachesAnXrcQueueIsBlamedOnItsChain() {
        assertThat(bugs("fault/xrc/no-requester-depth/unsignaled", "chain-goes-on"))
                .extracting(Bug::id)
                .containsExactly("post.chain.stops-at-bad-wr");
    }

    @Test
    void aSoundRequestThatIsRefusedIsOneBugWhereverItStandsInAChain() {
        assertThat(bugs("post ops/rc/err flush/rc/err", "recv-refused-in-err"))
                .singleElement()
                .satisfies(bug -> assertThat(bug.rules()).hasSize(2));
    }

    @Test
    void twoCausesUnderOneRuleAreTwoBugsWithIdsOfTheirOwn() {
        assertThat(bugs(
                        "post/*/send-queue-full* data/*/send/inline",
                        "send-queue-one-short",
                        "inline-limit-after-padding"))
                .extracting(Bug::id)
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(id -> id.startsWith("ops.post-send.accepted"));
    }

    @Test
    void aBugThatFailsEveryCaseFirstDoesNotHideAnother() {
        assertThat(bugs("data/rc/atomic data/rc/send", "query-swaps-retry-counts", "fetch-add-cut-to-32-bits"))
                .extracting(Bug::id)
                .containsExactly("modify.reads-back", "data.atomic");
    }

    @Test
    void mostOfRxesBugsGetAReportOfTheirOwn() throws Exception {
        Path file = Path.of(getClass().getResource("rxe-failures.txt").toURI());
        Map<String, String> causes = new HashMap<>();
        Map<String, List<Finding>> findings = new LinkedHashMap<>();
        for (String line : Files.readAllLines(file)) {
            if (!line.startsWith("#")) {
                String[] row = line.split(" \\| ", -1);
                TraceLine call = new TraceLine(Integer.parseInt(row[3]), row[4], "", "", row[5]);
                causes.put(row[1], row[0]);
                findings.computeIfAbsent(row[1], id -> new ArrayList<>())
                        .add(new Finding(RULES.rule(row[2]), List.of(call), row[6])
                                .with(row[4].equals("read_log") ? List.of(row[5]) : List.of(), null));
            }
        }
        List<CaseResult> results = new ArrayList<>();
        findings.forEach((id, found) -> results.add(failed(id, found)));

        List<Bug> bugs = Grouping.of(results, List.of(), finding -> true);

        assertThat(Set.copyOf(causes.values())).hasSize(17);
        assertThat(bugs).hasSizeLessThanOrEqualTo(17);
        assertThat(bugs.stream().map(bug -> causes.get(bug.shownBy())).distinct())
                .hasSizeGreaterThanOrEqualTo(15);
    }

    @Test
    void kernelReportsAreOneBugIfTheyDifferOnlyInNumbers() {
        List<CaseResult> results = List.of(
                reported("a", "WARNING: CPU: 0 PID: 71 at rxe_qp.c:12 rxe_qp_reset+0x1a/0x90"),
                reported("b", "WARNING: CPU: 1 PID: 88 at rxe_qp.c:12 rxe_qp_reset+0x1a/0x90"),
                reported("c", "WARNING: CPU: 1 PID: 88 at rxe_pool.c:40 rxe_cleanup+0x2b/0x70"));

        assertThat(Grouping.of(results, List.of(), Finding::fails))
                .extracting(Bug::cases)
                .containsExactly(List.of("a", "b"), List.of("c"));
    }

    @Test
    void aWarningIsOneBugWhicheverTaskMetIt() {
        List<CaseResult> results = List.of(
                reported("a", "WARNING: lab/qp.c:12 at lab_post+0x1/0x9 [lab], CPU#0: qpkit-agent/90"),
                reported("b", "WARNING: lab/qp.c:12 at lab_post+0x1/0x9 [lab], CPU#1: kworker/u9:2/49"));

        assertThat(Grouping.of(results, List.of(), Finding::fails)).hasSize(1);
    }

    @Test
    void crashesInTwoFunctionsAreTwoBugs() {
        String oops = "BUG: kernel NULL pointer dereference, address: 0000000000000010";
        List<CaseResult> results = List.of(
                reported("a", oops, "RIP: 0010:lab_post+0x1a/0x50 [lab]"),
                reported("b", oops, "RIP: 0010:lab_flush+0x1a/0x50 [lab]"),
                reported("c", oops, "RIP: 0010:lab_post+0x1a/0x50 [lab]"));

        assertThat(Grouping.of(results, List.of(), Finding::fails))
                .extracting(Bug::cases)
                .containsExactly(List.of("a", "c"), List.of("b"));
    }

    @Test
    void aPollThatCrashesIsNotCalledACompletion() {
        TraceLine poll = new TraceLine(1, "poll_cq", "a.send", "", "the agent was killed by SIGSEGV");

        assertThat(Title.of(Symptom.of(new Finding(RULES.rule("device.answers"), List.of(poll), "an answer"))))
                .isEqualTo("ibv_poll_cq does not return");
    }

    @Test
    void aRefusalThatLeavesBadWrUnsetIsNotCalledAHang() {
        TraceLine post = new TraceLine(1, "post_send", "a", "", "EINVAL, bad_wr unset");

        assertThat(Title.of(Symptom.of(new Finding(RULES.rule("ops.post-send.accepted"), List.of(post), "success"))))
                .isEqualTo("ibv_post_send returns EINVAL instead of success");
    }

    private static CaseResult reported(String id, String... log) {
        Finding finding = new Finding(
                        RULES.rule("kernel.log-clean"),
                        List.of(new TraceLine(1, "read_log", "", "", log[0])),
                        "no report from the kernel")
                .with(List.of(log), null);
        return failed(id, List.of(finding));
    }

    private static CaseResult failed(String id, List<Finding> findings) {
        return new CaseResult(id, id, Outcome.FAILED, List.of(), Set.of(), findings, List.of(), null, Duration.ZERO);
    }

    @Test
    @EnabledIfSystemProperty(named = "qpkit.wholeSuite", matches = "true")
    void nineInTenSeededBugsAreExactlyOneBugOnTheWholeSuite() {
        List<String> others = SeededBug.all().parallelStream()
                .map(SeededBug::name)
                .filter(seeded -> bugs("*", seeded).size() != 1)
                .toList();
        System.out.println("Not exactly one bug, of " + SeededBug.all().size() + ": " + others);

        assertThat(others).hasSizeLessThanOrEqualTo(SeededBug.all().size() / 10);
    }
}
