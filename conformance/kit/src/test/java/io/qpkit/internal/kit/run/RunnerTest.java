package io.qpkit.internal.kit.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.inject.SeededBug;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RunnerTest {
    private static final String FLUSH = """
            - bring: {qp: [a, b], to: RTS}
            - post_send: {qp: a, wr_id: 7, signaled: false}
            - modify: {qp: a, to: ERR}
            - poll: a.send
            """;

    /** Stands in for one method of the engine. */
    private interface Instead {
        Object call(Device engine, Object[] arguments) throws Exception;
    }

    @Test
    void aLostCompletionIsShownWithTheCallsThatLedToIt() throws Exception {
        CaseResult result = run(with("pollCq", (engine, arguments) -> List.of()), RunSettings.standard(), "RC", FLUSH);

        Finding finding = result.findings().get(0);
        assertThat(result.outcome()).isEqualTo(Outcome.FAILED);
        assertThat(finding.rule().id()).isEqualTo("flush.send.unsignaled");
        assertThat(finding.expected()).isEqualTo("wr_id=7 WR_FLUSH_ERR");
        assertThat(finding.steps())
                .endsWith(
                        new TraceLine(3, "post_send", "a", "SEND wr_id=7 unsignaled", "ok"),
                        new TraceLine(4, "modify_qp", "a", "RTS -> ERR", "ok"),
                        new TraceLine(5, "poll_cq", "a.send", "", "nothing within 2 s"));
    }

    @Test
    void anOverrunCqThatNeverRunsDryIsNotPolledForLong() throws Exception {
        AtomicInteger polls = new AtomicInteger();
        DeviceSource endless = with("pollCq", (engine, arguments) -> {
            polls.incrementAndGet();
            return List.of(Completion.failed(1, WcStatus.WR_FLUSH_ERR, 2));
        });
        CaseResult result = run(endless, RunSettings.standard(), "RC", """
                - create_cq: {cq: small, cqe: 1}
                - create_qp: {qp: c, type: UD, recv_cq: small}
                - bring: {qp: c, to: INIT}
                - post_recv: {qp: c, count: 4}
                - modify: {qp: c, to: ERR}
                - events
                - poll: small
                """);

        assertThat(result.findings().get(0).lastStep().orElseThrow().result()).endsWith("and no end");
        assertThat(polls).hasValueLessThan(200);
    }

    private static Device likeRxe() throws DeviceUnavailableException {
        return new SoftRoce().open("soft:rxe-6.12", DeviceOptions.NONE);
    }

    @Test
    void aReadMayFillItsSoundEntriesBeforeItMeetsABadKey() throws Exception {
        CaseResult result = run(RunnerTest::likeRxe, RunSettings.standard(), "RC", """
                - bring: {qp: [a, b], to: RTS}
                - post_send: {qp: a, opcode: RDMA_READ, sges: 2, lkey: bad}
                """);

        assertThat(result.outcome()).as("%s", result.findings()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aRepeatedLastWqeEventIsThatDepartureEvenIfItIsReadAfterAReset() throws Exception {
        CaseResult result = run(RunnerTest::likeRxe, RunSettings.standard(), "RC", """
                - create_qp: {qp: c, type: RC, srq: shared, peer: a}
                - bring: {qp: c, to: RTS}
                - modify: {qp: c, to: ERR}
                - settle
                - modify: {qp: c, to: ERR}
                - settle
                - modify: {qp: c, to: RESET}
                """);

        assertThat(result.findings()).extracting(finding -> finding.rule().id()).containsExactly("srq.last-wqe.once");
        assertThat(result.outcome()).isEqualTo(Outcome.WARNED);
    }

    @Test
    void aScenarioThatNeverPollsStillMissesNothing() throws Exception {
        CaseResult result = run(
                with("pollCq", (engine, arguments) -> List.of()),
                RunSettings.standard(),
                "RC",
                FLUSH.replace("- poll: a.send\n", ""));

        assertThat(result.findings())
                .extracting(finding -> finding.rule().id())
                .containsExactly("flush.send.unsignaled");
    }

    @Test
    void aDeviceThatThrowsOrHangsFailsItsCaseAndTheNextCaseRuns() throws Exception {
        CountDownLatch never = new CountDownLatch(1);
        Iterator<DeviceSource> devices = List.of(
                        with("postSend", (engine, arguments) -> {
                            throw new IllegalStateException("bang");
                        }),
                        with("postSend", (engine, arguments) -> {
                            never.await();
                            return null;
                        }),
                        (DeviceSource) SoftRoce::inMemory)
                .iterator();
        Timeouts usual = Timeouts.STANDARD;
        Timeouts brief = new Timeouts(usual.deadline(), usual.settle(), usual.quiet(), Duration.ofSeconds(5));
        try (Runner runner = Runner.open(
                RuleBook.standard(),
                () -> devices.next().open(),
                RunSettings.standard().withTimeouts(brief))) {
            List<CaseResult> results = List.of(
                    runner.run(scenario("RC", FLUSH)),
                    runner.run(scenario("RC", FLUSH)),
                    runner.run(scenario("RC", FLUSH)));

            assertThat(results)
                    .extracting(CaseResult::outcome)
                    .containsExactly(Outcome.FAILED, Outcome.FAILED, Outcome.PASSED);
            assertThat(results.subList(0, 2))
                    .extracting(result ->
                            result.findings().get(0).lastStep().orElseThrow().result())
                    .containsExactly("threw java.lang.IllegalStateException: bang", "no return within 5 s");
            assertThat(runner.leftADeviceStuck()).isTrue();
        }
    }

    @Test
    void aMissingEventWarnsAndFailsOnlyAStrictRun() throws Exception {
        DeviceSource silent = with("pollAsyncEvent", (engine, arguments) -> Optional.empty());
        String steps = "- bring: {qp: a, to: RTS}\n- modify: {qp: a, to: SQD, en_sqd_async_notify: 1}\n";

        assertThat(run(silent, RunSettings.standard(), "RC", steps).outcome()).isEqualTo(Outcome.WARNED);
        assertThat(run(silent, RunSettings.standard().withStrict(true), "RC", steps)
                        .outcome())
                .isEqualTo(Outcome.FAILED);
    }

    @Test
    void aDeviceThatIsSlowerThanASettleStepIsNotBlamedButOneThatKeepsADroppedMessageIs() throws Exception {
        String steps =
                "- bring: {qp: [a, b], to: RTS}\n- post_send: {qp: a, signaled: false}\n- settle\n- post_recv: b\n- wait: 5000\n";

        assertThat(run(sendingAfter(Duration.ofMillis(100)), RunSettings.standard(), "UD", steps)
                        .outcome())
                .isEqualTo(Outcome.PASSED);
        assertThat(run(sendingAfter(Duration.ofSeconds(4)), RunSettings.standard(), "UD", steps)
                        .findings())
                .extracting(finding -> finding.rule().id())
                .containsExactly("unreliable.no-receive");
        try (Runner runner =
                Runner.open(RuleBook.standard(), sendingAfter(Duration.ofMillis(100)), RunSettings.standard())) {
            assertThat(runner.run(scenario("UD", steps), Pace.SEARCHING, null).doubtful())
                    .isTrue();
            assertThat(runner.run(scenario("UD", steps), Pace.USUAL, null).doubtful())
                    .isFalse();
        }
    }

    @Test
    void whatTheRulesDoNotCoverIsSkippedAndNeverPassed() throws Exception {
        CaseResult result = run(
                SoftRoce::inMemory,
                RunSettings.standard(),
                "RC",
                "- bring: {qp: a, to: RTS}\n- bring: {qp: b, to: RTS, path_mtu: 256}\n- post_send: {qp: a, opcode: RDMA_READ, length: 2000}\n");

        assertThat(result.outcome()).isEqualTo(Outcome.SKIPPED);
        assertThat(result.skipReason()).contains("different path MTUs");
    }

    @Test
    void tooManyDiscardedSendsInDoubtSkipAScenarioUnlessItSettles() throws Exception {
        String life = """
                - bring: {qp: a, to: RTS, timeout: 0}
                - post_send: a
                - post_send: a
                - modify: {qp: a, to: ERR}
                - poll: a.send
                - modify: {qp: a, to: RESET}
                """;

        assertThat(run(SoftRoce::inMemory, RunSettings.standard(), "RC", life.repeat(36))
                        .skipReason())
                .contains("a settle step");
        assertThat(run(SoftRoce::inMemory, RunSettings.standard(), "RC", (life + "- settle\n").repeat(36))
                        .outcome())
                .isEqualTo(Outcome.PASSED);
    }

    @Test
    void aRaceIsLegalInEitherOrderButARefusalThatNoOrderExplainsIsNot() throws Exception {
        String against = "- bring: {qp: a, to: RTS}\n- race: [{post_recv: a}, {modify: {qp: a, to: %s}}]\n";
        DeviceSource refusing = with("postRecv", (engine, arguments) -> {
            throw new VerbsException(Errno.EINVAL, "refused");
        });

        assertThat(run(refusing, RunSettings.standard(), "RC", against.formatted("RESET"))
                        .outcome())
                .isEqualTo(Outcome.PASSED);
        assertThat(run(
                                with("postRecv", (engine, arguments) -> null),
                                RunSettings.standard(),
                                "RC",
                                against.formatted("RESET"))
                        .outcome())
                .isEqualTo(Outcome.PASSED);
        assertThat(run(refusing, RunSettings.standard(), "RC", against.formatted("ERR"))
                        .findings())
                .extracting(finding -> finding.rule().id())
                .containsExactly("ops.post-recv.accepted");
        assertThat(run(
                                with("postRecv", (engine, arguments) -> null),
                                RunSettings.standard(),
                                "RC",
                                against.formatted("ERR"))
                        .findings()
                        .get(0)
                        .rule()
                        .id())
                .startsWith("flush.recv.");
    }

    @Test
    void withAPeerTheMessageCrossesFromOneDeviceToTheOther() throws Exception {
        List<Device> opened = new ArrayList<>();
        DeviceSource onUdp = () -> {
            opened.add(new SoftRoce().open("soft-udp", DeviceOptions.NONE));
            return opened.get(opened.size() - 1);
        };
        try (Runner runner =
                Runner.open(RuleBook.standard(), onUdp, RunSettings.standard().withPeer(onUdp))) {
            assertThat(runner.run(scenario("UD", "- bring: {qp: [a, b], to: RTS}\n- post_recv: b\n- post_send: a\n"))
                            .outcome())
                    .isEqualTo(Outcome.PASSED);
            assertThat(opened)
                    .extracting(device -> SoftRoce.counters(device).get("received"))
                    .containsExactly(0L, 1L);
        }
    }

    /** Its sends start so long after their post. */
    @SuppressWarnings("unchecked")
    private static DeviceSource sendingAfter(Duration delay) {
        return () -> {
            TreeMap<Long, Object[]> held = new TreeMap<>();
            return with(Map.of(
                            "postSend", (engine, arguments) -> held.put(engine.nowNs() + delay.toNanos(), arguments),
                            "await",
                                    (engine, arguments) -> {
                                        engine.await(
                                                held.isEmpty()
                                                        ? (long) arguments[0]
                                                        : Math.min((long) arguments[0], held.firstKey()));
                                        if (!held.isEmpty() && held.firstKey() <= engine.nowNs()) {
                                            Object[] post =
                                                    held.pollFirstEntry().getValue();
                                            engine.postSend((Qp) post[0], (List<SendWr>) post[1]);
                                        }
                                        return null;
                                    }))
                    .open();
        };
    }

    private static DeviceSource with(String method, Instead instead) {
        return with(Map.of(method, instead));
    }

    private static DeviceSource with(Map<String, Instead> methods) {
        return () -> {
            Device engine = SoftRoce.inMemory();
            return (Device) java.lang.reflect.Proxy.newProxyInstance(
                    Device.class.getClassLoader(), new Class<?>[] {Device.class}, (proxy, method, arguments) -> {
                        try {
                            return methods.containsKey(method.getName())
                                    ? methods.get(method.getName()).call(engine, arguments)
                                    : method.invoke(engine, arguments);
                        } catch (java.lang.reflect.InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
        };
    }

    private static Case scenario(String type, String steps) {
        return new Case(
                "test",
                ScenarioFile.parse("test", "version: 1\nqps: {a: %s, b: %s}\nsteps:\n%s".formatted(type, type, steps)));
    }

    private static CaseResult run(DeviceSource device, RunSettings settings, String type, String steps)
            throws DeviceUnavailableException {
        try (Runner runner = Runner.open(RuleBook.standard(), device, settings)) {
            return runner.run(scenario(type, steps));
        }
    }

    @Test
    void aPeerOrASeededFaultLeavesTheDeviceItsIdentity() throws Exception {
        Map<String, String> identity = Map.of("driver", "rxe");
        DeviceSource named = with("info", (engine, arguments) -> {
            DeviceInfo info = engine.info();
            return new DeviceInfo(
                    info.name(),
                    info.description(),
                    info.qpTypes(),
                    info.features(),
                    info.limits(),
                    info.port(),
                    info.whyAbsent(),
                    identity);
        });
        DeviceSource faulty = () -> SeededBug.named("fence-ignored").wrap(named.open());
        try (Runner runner = Runner.open(
                RuleBook.standard(),
                faulty,
                RunSettings.standard().withPeer(() -> new SoftRoce().open("soft-udp", DeviceOptions.NONE)))) {
            assertThat(runner.device().identity()).isEqualTo(identity);
        }
    }

    @Test
    void aResponderWhoseDepthIsSetAnewNeedNotKnowItsOldAtomics() throws Exception {
        String steps = """
                - bring: {qp: [a, b], to: RTS, sq_psn: 9, rq_psn: 9}
                - post_send: {qp: a, opcode: ATOMIC_FETCH_AND_ADD}
                - poll: a.send
                - modify: {qp: b, to: SQD}
                - modify: {qp: b, to: SQD, mask: [STATE, MAX_DEST_RD_ATOMIC], max_dest_rd_atomic: 4}
                - modify: {qp: a, to: RESET}
                - bring: {qp: a, to: RTS, sq_psn: 9}
                - post_send: {qp: a, opcode: ATOMIC_FETCH_AND_ADD}
                """;

        assertThat(run(SoftRoce::inMemory, RunSettings.standard(), "RC", steps).skipReason())
                .contains("repeats none that it must still know");
    }

    @Test
    void aDeviceWithoutInlineDataIsNotBlamedForCheckingTheKey() throws Exception {
        CaseResult result = run(
                () -> new SoftRoce().open("soft:mlx4", DeviceOptions.NONE),
                RunSettings.standard(),
                "UD",
                "- bring: {qp: a, to: RTS}\n- post_send: {qp: a, inline: true, lkey: bad}\n");
        assertThat(result.skipReason()).contains("inline send that is too long");
    }
}
