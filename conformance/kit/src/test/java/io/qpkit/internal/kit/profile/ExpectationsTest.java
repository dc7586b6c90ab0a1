package io.qpkit.internal.kit.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.report.Ending;
import io.qpkit.internal.kit.report.Remark;
import io.qpkit.internal.kit.report.RunPlan;
import io.qpkit.internal.kit.report.RunReport;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Choice;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.profile.AfterResetIds;
import io.qpkit.internal.profile.Profile;
import io.qpkit.internal.profile.Profiles;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.QpState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExpectationsTest {
    private static final RuleBook BOOK = RuleBook.standard();
    private static final Rule LATE = BOOK.rule("flush.recv.posted-late");
    private static final Rule TIMEOUT = BOOK.rule("range.timeout");
    private static final List<String> SUITE = List.of("flush/rc/a", "flush/rc/b", "flush/ud/a", "range/a");
    private static final Profile PROFILE = new Profiles(BOOK).parse("lab.yaml", """
            version: 1
            name: lab
            basis: source
            origin: lab.c
            applies_to: {driver: lab, kernel: 6.12, provider: {from: 40, to: 44}}
            choices:
              transition.reset-to-err: {takes: refused}
            departures:
              - {rule: range.timeout, outcome: accepted, says: Unchecked., source: lab_modify}
              - rule: flush.recv.posted-late
                cases: [flush/rc, flush/ud]
                seen: poll_cq -> nothing*
                says: Lost.
                source: lab_post
            """);

    private static final Finding LOST = broken(LATE, "nothing within 2 s");
    private static final Finding UNCHECKED = new Finding(TIMEOUT, List.of(), "refused", "accepted");
    private static final Finding OTHER_WARNING = new Finding(BOOK.rule("range.rnr-timer"), List.of(), "", "accepted");

    private final DeviceInfo device = SoftRoce.inMemory().info();
    private final ProfileCheck check = new ProfileCheck(PROFILE, SUITE);
    private final Expectations expected = new Expectations(device, check, null, List.of());

    private static Finding broken(Rule rule, String result) {
        return new Finding(rule, List.of(new TraceLine(1, "poll_cq", "a.recv", "", result)), "a flush");
    }

    private static CaseResult result(String id, Finding... findings) {
        Outcome outcome =
                findings.length == 0 ? Outcome.PASSED : findings[0].outcome() == null ? Outcome.FAILED : Outcome.WARNED;
        return new CaseResult(
                id, id, outcome, List.of(LATE, TIMEOUT), Set.of(), List.of(findings), List.of(), null, Duration.ZERO);
    }

    private static CaseResult skipped(String id) {
        return new CaseResult(
                id, id, Outcome.SKIPPED, List.of(), Set.of(), List.of(), List.of(), "no UD", Duration.ZERO);
    }

    private RunReport report(CaseResult... results) {
        RunPlan plan = new RunPlan("1", device, false, results.length, false, List.of(), List.of(), id -> id);
        return new RunReport(plan, List.of(results), Ending.COMPLETE, Instant.EPOCH, Duration.ZERO);
    }

    private List<String> stale(CaseResult... results) {
        return check.remarks(report(results)).stream().map(Remark::text).toList();
    }

    @Test
    void aListedDepartureIsKnownEvenInAStrictRun() {
        CaseResult known = expected.apply(result("flush/rc/a", LOST, UNCHECKED), true);
        assertThat(known.outcome()).isEqualTo(Outcome.KNOWN);
        assertThat(known.findings())
                .extracting(Finding::known)
                .containsExactly("Lost. (lab_post)", "Unchecked. (lab_modify)");
    }

    @Test
    void aDepartureExcusesNoOtherCaseCallOrBreachOfItsRule() {
        assertThat(Stream.of(
                        result("range/a", LOST),
                        result("flush/rc/a", broken(LATE, "wr_id=1 SUCCESS")),
                        result("range/a", broken(TIMEOUT, "nothing")),
                        result("flush/rc/a", broken(BOOK.rule("flush.exactly-once"), "nothing"), UNCHECKED)))
                .allMatch(result -> expected.apply(result, false).outcome() == Outcome.FAILED);
    }

    @Test
    void aDepartureHoldsWhereItsCaseIsRepeatedAfterAReset() {
        CaseResult repeat = result(AfterResetIds.of("flush/rc/a", QpState.ERR), LOST);

        assertThat(repeat.id()).isEqualTo("second-life/rc/after-err/flush/a");
        assertThat(expected.apply(repeat, false).outcome()).isEqualTo(Outcome.KNOWN);
        assertThat(stale(result("flush/rc/a"), result("flush/rc/b"), repeat)).isEmpty();
        assertThat(expected.apply(result("second-life/uc/after-err/flush/a", LOST), false)
                        .outcome())
                .isEqualTo(Outcome.FAILED);
    }

    @Test
    void aKnownFailureHidesNoNewWarning() {
        CaseResult both = result("flush/rc/a", LOST, OTHER_WARNING);
        assertThat(expected.apply(both, false).outcome()).isEqualTo(Outcome.WARNED);
        assertThat(expected.apply(both, true).outcome()).isEqualTo(Outcome.FAILED);
        assertThat(expected.apply(both, true).findings().get(0)).isEqualTo(OTHER_WARNING);
    }

    @Test
    void eachPatternThatShowsNothingIsStale() {
        assertThat(stale(result("flush/rc/a", LOST), result("flush/rc/b"), result("flush/ud/a"), result("range/a")))
                .containsExactly("Unchecked.", "in flush/ud: Lost.");
    }

    @Test
    void aDepartureIsNotStaleWhereItsCasesWereLeftOutSkippedOrCutShort() {
        assertThat(stale(result("flush/rc/a"), skipped("flush/ud/a"))).isEmpty();
        assertThat(stale(result("flush/ud/a", broken(BOOK.rule("device.answers"), "threw"))))
                .isEmpty();
    }

    @Test
    void aChoiceThatTheProfileDoesNotListIsRemarked() {
        List<Choice> choices = List.of(new Choice(BOOK.rule("transition.reset-to-err"), "ignored"));
        assertThat(stale(new CaseResult(
                        "x", "x", Outcome.PASSED, List.of(), Set.of(), List.of(), choices, null, Duration.ZERO)))
                .containsExactly("ignored in 1 case, not refused");
    }

    @Test
    void aRunOutsideTheProfilesVersionsSaysSo() {
        assertThat(check.notices(identified("lab", "6.12.9-amd64", "44")))
                .containsExactly("Profile lab is read from source, not measured: lab.c");
        assertThat(check.notices(identified("siw", "6.1.0", "56")))
                .contains(
                        "The device's driver is siw, and the profile is for lab.",
                        "Linux 6.1.0 is outside the profile, which is for 6.12.",
                        "rdma-core 56 is outside the profile, which is for 40 to 44.");
    }

    private DeviceInfo identified(String driver, String kernel, String provider) {
        return new DeviceInfo(
                "x",
                "",
                device.qpTypes(),
                device.features(),
                device.limits(),
                device.port(),
                Map.of(),
                Map.of("driver", driver, "kernel", kernel, "provider", provider));
    }

    @Test
    void aBaselineExcusesOnlyTheSameFindingOfTheSameCaseAndTellsWhatIsGone() {
        Baseline baseline = new Baseline(
                "old", report(result("a", LOST), result("b", LOST), result("c", LOST), result("d"), result("e")));
        Expectations since = new Expectations(device, null, baseline, List.of());
        RunReport now = report(
                result("a", broken(LATE, "nothing within 2.1 s")),
                result("b", broken(BOOK.rule("flush.exactly-once"), "nothing")),
                result("c"),
                result("d", LOST),
                skipped("e"));
        assertThat(now.results())
                .extracting(result -> since.apply(result, false).outcome())
                .containsExactly(Outcome.KNOWN, Outcome.FAILED, Outcome.PASSED, Outcome.FAILED, Outcome.SKIPPED);
        assertThat(since.reviewed(now, now.byId().keySet()).remarks())
                .containsExactly(
                        new Remark(Remark.Kind.FIXED, "c", "flush.recv.posted-late broken at poll_cq"),
                        new Remark(Remark.Kind.NOW_SKIPPED, "e", "no UD"));
    }

    @Test
    void aRecordedProfileExcusesWhatTheRunShowedAndNothingElse() {
        RunReport run = report(
                result("flush/rc/a", LOST),
                result("flush/rc/b", LOST),
                result("flush/ud/a"),
                result("range/a", UNCHECKED));
        Profile recorded = new Profiles(BOOK).parse("recorded", new Recorder(run, SUITE).yaml("a: #b"));
        assertThat(recorded.name()).isEqualTo("a: #b");
        assertThat(recorded.yaml()).contains("- flush/rc\n");
        assertThat(Comparison.of(recorded, run, SUITE).sections()).isEmpty();
        assertThat(new ProfileCheck(recorded, SUITE).whyKnown("flush/ud/a", LOST))
                .isEmpty();
    }
}
