package io.qpkit.internal.kit.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.qpkit.internal.kit.profile.Comparison;
import io.qpkit.internal.kit.profile.Expectations;
import io.qpkit.internal.kit.profile.ProfileCheck;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.internal.kit.suite.SuiteCases;
import io.qpkit.internal.profile.Profile;
import io.qpkit.internal.profile.Profiles;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JudgingGoesOnTest {
    private static final String FLUSH = """
            qps: {a: RC, b: RC}
            steps:
            - bring: {qp: [a, b], to: RTS}
            - post_send: {qp: a, wr_id: 1, signaled: false}
            - post_send: {qp: a, wr_id: 2}
            - modify: {qp: a, to: ERR}
            - post_send: {qp: a, wr_id: 3, signaled: false}
            - poll: a.send
            """;

    @TempDir
    Path folder;

    @Test
    void aWrongReadBackHidesNeitherAnotherFieldNorAnotherRule() throws Exception {
        DeviceSource device = () -> Devices.changing(
                misreporting(Map.of(QpField.PKEY_INDEX, 0xffffL, QpField.MIN_RNR_TIMER, 1L)),
                wc -> wc.wrId() == 2 ? List.of() : List.of(wc));

        CaseResult result = following(device, FLUSH, "{rule: modify.reads-back, when: {field: pkey_index}");

        assertThat(result.findings())
                .extracting(Finding::expected, finding -> finding.known() != null)
                .containsExactly(
                        tuple("min_rnr_timer=12, not 1", false),
                        tuple("wr_id=2 WR_FLUSH_ERR first", false),
                        tuple("pkey_index=0, not 65535", true));
        assertThat(result.stepsJudged()).isEqualTo(result.stepsTotal()).isEqualTo(9);
    }

    @Test
    void aKnownReadBackCostsTheSuiteNoStepAndNoOtherFinding() throws Exception {
        Profile profile = profileOf("{rule: modify.reads-back, when: {field: pkey_index}");
        RunSettings settings = RunSettings.standard().withProfile(info -> Optional.of(profile));
        int known = 0;
        try (Runner runner =
                Runner.open(Devices.RULES, () -> misreporting(Map.of(QpField.PKEY_INDEX, 0xffffL)), settings)) {
            for (Case each : SuiteCases.sample(10)) {
                CaseResult result = runner.run(each);
                assertThat(result.findings())
                        .as(result.id())
                        .allMatch(finding ->
                                finding.isExplainedBy(profile.departures().get(0), result.id()));
                assertThat(result.unjudged())
                        .as(result.id())
                        .allMatch(sentence -> sentence.startsWith("the case ended"));
                known += result.findings().size();
            }
        }
        assertThat(known).isGreaterThan(400);
    }

    @Test
    void aDepartureForUnsignaledSendsExcusesNoOther() throws Exception {
        String[] unsignaled = {
            "{rule: flush.send.unsignaled, when: {missing: true}",
            "{rule: flush.send.posted-late, when: {signaled: false, missing: true}"
        };
        DeviceSource device =
                () -> Devices.changing(SoftRoce.inMemory(), wc -> wc.wrId() == 2 ? List.of(wc) : List.of());

        assertThat(following(device, FLUSH, unsignaled).outcome()).isEqualTo(Outcome.KNOWN);
        assertThat(following(device, FLUSH.replace("3, signaled: false", "3"), unsignaled)
                        .findings())
                .filteredOn(finding -> finding.known() == null)
                .extracting(finding -> finding.rule().id())
                .containsExactly("flush.send.posted-late");
    }

    @ParameterizedTest
    @CsvSource({
        "'type: RC', KNOWN",
        "'type: [UC, UD]', FAILED",
        "'srq: false', KNOWN",
        "'srq: true', FAILED",
        "'state: ERR', KNOWN",
        "'missing: false', FAILED"
    })
    void aDepartureHoldsOnlyUnderItsCondition(String condition, Outcome outcome) throws Exception {
        DeviceSource device =
                () -> Devices.changing(SoftRoce.inMemory(), wc -> wc.wrId() == 3 ? List.of() : List.of(wc));

        assertThat(following(device, FLUSH, "{rule: flush.send.posted-late, when: {" + condition + "}")
                        .outcome())
                .isEqualTo(outcome);
    }

    @Test
    void profilesThatDifferOnlyInAConditionDiffer() throws Exception {
        Profile one = profileOf("{rule: flush.send.posted-late, when: {type: [RC, UC], signaled: false}");
        Profile other = profileOf("{rule: flush.send.posted-late, when: {type: RC}");

        assertThat(Comparison.of(one, other).sections().toString()).contains("when {type: [RC, UC], signaled: false}");
    }

    @Test
    void nobodyWaitsForWhatTheProfileSaysWillNotCome() throws Exception {
        DeviceSource device =
                () -> Devices.changing(SoftRoce.inMemory(), wc -> wc.wrId() == 3 ? List.of() : List.of(wc));
        String late = "{rule: flush.send.posted-late, when: {missing: true}";

        assertThat(lastResult(following(device, FLUSH, late))).isEqualTo("nothing within 10 ms");
        assertThat(lastResult(following(device, FLUSH, late + ", sometimes: true")))
                .isEqualTo("nothing within 2 s");
        assertThat(lastResult(Devices.run(device, FLUSH))).isEqualTo("nothing within 2 s");
    }

    @Test
    void aFuzzerDoesNotWaitForWhatSometimesFailsToCome() throws Exception {
        DeviceSource device =
                () -> Devices.changing(SoftRoce.inMemory(), wc -> wc.wrId() == 3 ? List.of() : List.of(wc));
        Profile profile = profileOf("{rule: flush.send.posted-late, when: {missing: true}, sometimes: true");
        RunSettings settings = RunSettings.standard().withProfile(info -> Optional.of(profile));

        try (Runner runner = Runner.open(Devices.RULES, device, settings)) {
            Case random = new Case(Case.FUZZ, ScenarioFile.parse("test", "version: 1\n" + FLUSH));
            assertThat(lastResult(runner.run(random, Pace.SEARCHING, null).result()))
                    .isEqualTo("nothing within 10 ms");
        }
    }

    @Test
    void aHeldSendIsTheKnownDepartureWhicheverQueueShowsIt() throws Exception {
        CaseResult result = following(
                () -> new SoftRoce().open("soft:rxe", DeviceOptions.NONE),
                """
                qps: {a: RC, b: RC}
                steps:
                - bring: {qp: [a, b], to: RTS}
                - post_recv: {qp: b, count: 2}
                - modify: {qp: a, to: SQD, en_sqd_async_notify: 0}
                - settle
                - post_send: {qp: a, signaled: false}
                - modify: {qp: a, to: RTS}
                - poll: [a.send, b.recv]
                - post_send: a
                - poll: [a.send, b.recv]
                """,
                "{rule: sqd.resumes, when: {missing: true}");

        assertThat(Devices.rules(result)).containsExactly("sqd.resumes");
        assertThat(result.outcome()).isEqualTo(Outcome.KNOWN);
        assertThat(result.unjudged()).isEmpty();
    }

    @Test
    void aPostThatShouldHaveBeenRefusedIsFollowedAsPosted() throws Exception {
        DeviceSource device = () -> new ForwardingDevice(Devices.changing(SoftRoce.inMemory(), wc -> List.of(wc, wc))) {
            @Override
            public Qp createQp(Pd pd, QpInitAttr attr) throws VerbsException {
                QpCap cap = attr.cap();
                QpCap wide = new QpCap(cap.maxSendWr(), cap.maxRecvWr(), 8, cap.maxRecvSge(), cap.maxInlineData());
                Qp made = super.createQp(
                        pd,
                        new QpInitAttr(
                                attr.type(),
                                attr.sendCq(),
                                attr.recvCq(),
                                attr.srq(),
                                wide,
                                attr.sqSigAll(),
                                attr.portNum()));
                return new Qp(made.id(), made.qpNum(), cap);
            }
        };

        CaseResult result = Devices.run(device, """
                qps: {a: RC, b: RC}
                steps:
                - bring: {qp: [a, b], to: RTS}
                - post_send: {qp: a, opcode: RDMA_WRITE, sges: max_sge+1}
                - poll: a.send
                """);

        assertThat(Devices.rules(result)).containsExactly("post.too-many-sges", "completion.once");
    }

    @Test
    void onlyTheQpAndItsPeerDropOut() throws Exception {
        DeviceSource device = () -> Devices.changing(
                SoftRoce.inMemory(),
                wc -> List.of(
                        wc.wrId() == 1
                                ? Completion.failed(1, WcStatus.REM_OP_ERR, wc.qpNum())
                                : Devices.withByteLen(wc, 1)));

        CaseResult result = Devices.run(device, """
                qps: {a: RC, b: RC, c: RC, d: RC}
                steps:
                - bring: {qp: [a, b, c, d], to: RTS}
                - post_send: {qp: a, wr_id: 1, opcode: RDMA_WRITE}
                - poll: a.send
                - query: a
                - post_recv: {qp: d, wr_id: 2}
                - post_send: {qp: c, wr_id: 3}
                - poll: d.recv
                """);

        assertThat(Devices.rules(result)).containsExactly("ops.send.processed", "completion.byte-len");
        assertThat(result.unjudged())
                .singleElement()
                .asString()
                .startsWith("a and b were judged only by their own queues after step 6");
        assertThat(result.stepsJudged()).isEqualTo(result.stepsTotal() - 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOverrunCqMayRefuseAPollOrGiveAnything(boolean refuses) throws Exception {
        AtomicBoolean spoilt = new AtomicBoolean();
        DeviceSource device = () -> new ForwardingDevice(SoftRoce.inMemory()) {
            @Override
            public List<Completion> pollCq(Cq cq, int most) throws VerbsException {
                if (spoilt.getAndSet(true)) {
                    return super.pollCq(cq, most);
                }
                if (refuses) {
                    throw new VerbsException(Errno.EINVAL, "overrun");
                }
                return List.of(Completion.failed(99, WcStatus.SUCCESS, 0));
            }
        };

        CaseResult result = Devices.run(device, """
                steps:
                - create_cq: {cq: small, cqe: 1}
                - create_qp: {qp: a, type: UD, recv_cq: small}
                - bring: {qp: a, to: INIT}
                - post_recv: {qp: a, count: 4}
                - modify: {qp: a, to: ERR}
                - poll: small
                """);

        assertThat(result.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aSendThatFailsWhereItShouldWaitIsOneFinding() throws Exception {
        DeviceSource device = () ->
                new ForwardingDevice(Devices.changing(
                        SoftRoce.inMemory(),
                        wc -> List.of(
                                wc.wrId() == 1 ? Completion.failed(1, WcStatus.RETRY_EXC_ERR, wc.qpNum()) : wc))) {
                    @Override
                    public void postSend(Qp qp, List<SendWr> chain) throws VerbsException {
                        super.postSend(qp, chain);
                        modifyQp(qp, QpAttr.EMPTY.withState(QpState.ERR), AttrMask.of(Attr.STATE));
                    }
                };

        CaseResult result = Devices.run(device, """
                qps: {a: RC, b: RC}
                steps:
                - bring: {qp: [a, b], to: RTS}
                - post_send: {qp: a, chain: [{wr_id: 1}, {wr_id: 2}]}
                - poll: a.send
                """);

        assertThat(Devices.rules(result)).containsExactly("rc.rnr.waits");
    }

    @Test
    void aKnownDepartureIsNotTakenForALegalCourseThatALaterStepRulesOut() throws Exception {
        // A responder that entered ERR for the write would flush its send too, but would not receive.
        String scenario = """
                qps: {a: UC, b: UC}
                steps:
                - bring: {qp: [a, b], to: RTS}
                - post_recv: {qp: a, wr_id: 1}
                - post_send: {qp: b, opcode: RDMA_WRITE, rkey: bad}
                - post_send: b
                - settle
                - post_send: {qp: a, wr_id: 9, lkey: bad}
                - poll: a.send
                - poll: a.recv
                """;
        String flushed = "{rule: flush.fault.own-status, when: {type: UC}";
        Function<List<Long>, DeviceSource> flushing = wrIds -> () -> Devices.changing(
                SoftRoce.inMemory(),
                wc -> List.of(
                        wrIds.contains(wc.wrId())
                                ? Completion.failed(wc.wrId(), WcStatus.WR_FLUSH_ERR, wc.qpNum())
                                : wc));

        assertThat(following(flushing.apply(List.of(9L)), scenario, flushed).findings())
                .extracting(finding -> finding.rule().id(), finding -> finding.known() != null)
                .containsExactly(tuple("flush.fault.own-status", true));
        assertThat(following(flushing.apply(List.of(1L, 9L)), scenario, flushed).outcome())
                .as("a lost receive, on a QP that is not in ERR")
                .isEqualTo(Outcome.FAILED);
    }

    private static Device misreporting(Map<QpField, Long> values) {
        return new ForwardingDevice(SoftRoce.inMemory()) {
            @Override
            public QpAttr queryQp(Qp qp) throws VerbsException {
                QpAttr attr = super.queryQp(qp);
                for (Map.Entry<QpField, Long> value : values.entrySet()) {
                    attr = attr.with(value.getKey(), value.getValue());
                }
                return attr;
            }
        };
    }

    private Profile profileOf(String... departures) throws IOException {
        Path file = Files.writeString(
                folder.resolve("test.yaml"),
                "version: 1\nname: test\nbasis: source\norigin: a test\ndepartures:\n"
                        + Arrays.stream(departures)
                                .map(entry -> "- " + entry + ", says: So., source: here}\n")
                                .collect(Collectors.joining()));
        return new Profiles(Devices.RULES).find(file.toString());
    }

    private CaseResult following(DeviceSource device, String scenario, String... departures) throws Exception {
        Profile profile = profileOf(departures);
        CaseResult result =
                Devices.run(device, RunSettings.standard().withProfile(info -> Optional.of(profile)), scenario);
        try (Device open = device.open()) {
            return new Expectations(open.info(), new ProfileCheck(profile, List.of()), null, List.of())
                    .apply(result, false);
        }
    }

    private static String lastResult(CaseResult result) {
        return result.findings().get(0).lastStep().orElseThrow().result();
    }
}
