package io.qpkit.internal.kit.awkward;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.fuzz.Scenarios;
import io.qpkit.internal.kit.inject.InterceptingDevice;
import io.qpkit.internal.kit.inject.Modify;
import io.qpkit.internal.kit.inject.SeededBug;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.run.DeviceSource;
import io.qpkit.internal.kit.run.RunSettings;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.internal.kit.suite.SuiteCases;
import io.qpkit.internal.profile.Profile;
import io.qpkit.internal.profile.Profiles;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.VerbsException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.sessions.JqwikSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each {@link Nic} under its profile. It meets every seventh case, unless run with {@code -Dqpkit.wholeSuite=true}. */
class NicTest {
    private static final RuleBook RULES = RuleBook.standard();

    static List<Nic> nics() {
        return Nic.all();
    }

    @ParameterizedTest
    @MethodSource("nics")
    void aSoundNicShowsNothingThatItsProfileLacks(Nic nic) throws DeviceUnavailableException {
        List<Case> cases = SuiteCases.sample(7);

        List<CaseResult> results = run(nic, nic::open, cases);

        assertThat(news(nic, results)).isEmpty();
        assertThat(results)
                .filteredOn(result -> result.outcome() != Outcome.SKIPPED)
                .hasSizeGreaterThan(cases.size() / 5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mlx4-linux | half-applied-modify          | attribute/uc/refused-modify-keeps-access
            mlx4-linux | query-swaps-retry-counts     | event/rc/comm-est-once
            mlx4-linux | recv-refused-in-err          | cq/rc/overrun-by-late-posts
            bnxt_re    | atomic-needs-only-write      | fault/rc/atomic-cmp-and-swp-region-forbids/alone
            bnxt_re    | required-attribute-defaulted | transition/rc/rtr-rts/without-rnr-retry
            bnxt_re    | query-loses-flow-label       | transition/rc/init-rtr/minimal
            hns        | query-cuts-dest-qpn          | range/rc/init-rtr/dest-qp-num-most
            hns        | reset-keeps-recv-ring        | post/rc/full-again-after-reset
            erdma      | unsignaled-flush-dropped     | flush/rc/rts/unsignaled-send
            erdma      | query-cuts-dest-qpn          | range/rc/init-rtr/dest-qp-num-most
            mana       | err-to-init-accepted         | transition/rc/err-init/maximal
            mana       | no-flush-from-rtr            | flush/rc/rtr/receive
            qedr       | query-swaps-retry-counts     | event/rc/comm-est-once
            qedr       | wide-psn-refused             | attribute/rc/psn-high-bits
            """)
    void aSeededBugNextToAHabitIsStillCaught(String profile, String name, String caseId)
            throws DeviceUnavailableException {
        Nic nic = nic(profile);
        SeededBug bug = SeededBug.named(name);

        assertThat(news(nic, run(nic, nic::open, cases(caseId)))).isEmpty();
        assertThat(news(nic, run(nic, () -> nic.open(bug::wrap), cases(caseId))))
                .extracting(finding -> finding.rule().id())
                .containsAnyElementsOf(bug.rules());
    }

    @ParameterizedTest
    @CsvSource({"reset-init, INIT", "init-rtr, RTR", "rtr-rts, RTS", "rts-err, ERR", "err-reset, RESET"})
    void withoutAQueryAModifyThatDidNothingIsCaughtAndNoCaseIsSkipped(String cell, QpState ignored)
            throws DeviceUnavailableException {
        Nic mana = nic("mana");
        List<Case> cases = cases("transition/rc/" + cell + "/minimal");
        DeviceSource ignoring = () -> mana.open(device -> new InterceptingDevice(device) {
            private final Set<Object> lost = new HashSet<>();

            @Override
            protected void modify(Modify modify) throws VerbsException {
                if (!modify.names(ignored) || !lost.add(modify.qp())) {
                    super.modify(modify);
                }
            }
        });

        assertThat(run(mana, mana::open, cases)).extracting(CaseResult::outcome).containsExactly(Outcome.PASSED);
        assertThat(news(mana, run(mana, ignoring, cases))).anyMatch(Finding::fails);
    }

    @Test
    void aQueryWithSeveralKnownWrongAttributesIsNotTakenForAWrongState() throws DeviceUnavailableException {
        Nic erdma = nic("erdma");
        List<CaseResult> results = run(erdma, erdma::open, cases("cm/disconnect/connecting/after-err/reads"));
        assertThat(results.get(0).findings()).isNotEmpty();
        assertThat(news(erdma, results)).isEmpty();
    }

    @Test
    void aQueryThatADeviceClaimsAndRefusesFails() throws DeviceUnavailableException {
        DeviceSource refusing = () -> new ForwardingDevice(SoftRoce.inMemory()) {
            @Override
            public QpAttr queryQp(Qp qp) throws VerbsException {
                throw new VerbsException(Errno.EOPNOTSUPP, "no query");
            }
        };

        assertThat(news(nic("mana"), run(nic("mana"), refusing, cases("create/rc/plain"))))
                .extracting(finding -> finding.rule().id())
                .containsExactly("device.answers");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bnxt_re", "hns", "mana", "mlx4-linux"})
    void randomScenariosShowNothingThatTheProfileLacks(String profile) throws DeviceUnavailableException {
        Nic nic = nic(profile);
        List<Case> cases = new ArrayList<>();
        try (Device device = nic.open()) {
            JqwikSession.run(() -> new Scenarios(RULES, device.info())
                    .arbitrary().generator(1000).stream(new Random(1))
                            .limit(Boolean.getBoolean("qpkit.wholeSuite") ? 300 : 10)
                            .forEach(random -> cases.add(new Case("fuzz", random.value()))));
        }

        assertThat(news(nic, run(nic, nic::open, cases))).isEmpty();
    }

    @Test
    void withoutAQueryADrainThatOutlastsTheCaseIsNoFinding() throws DeviceUnavailableException {
        Nic mana = nic("mana");
        Case draining = new Case("draining", ScenarioFile.parse("draining", """
                version: 1
                qps: {a: RC, b: RC}
                steps:
                  - bring: {qp: [a, b], to: RTS, timeout: 16, retry_cnt: 0}
                  - post_send: {qp: a, opcode: RDMA_WRITE_WITH_IMM}
                  - modify: {qp: b, to: ERR}
                  - modify: {qp: a, to: SQD}
                  - settle
                """));

        assertThat(news(mana, run(mana, mana::open, List.of(draining)))).isEmpty();
    }

    private static Nic nic(String profile) {
        return Nic.all().stream()
                .filter(nic -> nic.profile().equals(profile))
                .findFirst()
                .orElseThrow();
    }

    private static List<Case> cases(String id) {
        return List.of(SuiteCases.byId(id));
    }

    private static List<CaseResult> run(Nic nic, DeviceSource device, List<Case> cases)
            throws DeviceUnavailableException {
        Profile profile = new Profiles(RULES).find(nic.profile());
        List<CaseResult> results = new ArrayList<>();
        try (Runner runner =
                Runner.open(RULES, device, RunSettings.standard().withProfile(info -> Optional.of(profile)))) {
            for (Case each : cases) {
                results.add(runner.run(each));
            }
        }
        return results;
    }

    private static List<Finding> news(Nic nic, List<CaseResult> results) {
        Profile profile = new Profiles(RULES).find(nic.profile());
        return results.stream()
                .flatMap(result -> result.findings().stream()
                        .filter(finding -> profile.departures().stream()
                                .noneMatch(departure -> finding.isExplainedBy(departure, result.id()))))
                .toList();
    }
}
