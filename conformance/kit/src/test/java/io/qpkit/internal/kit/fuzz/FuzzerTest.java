package io.qpkit.internal.kit.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.inject.SeededBug;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.run.DeviceSource;
import io.qpkit.internal.kit.run.Pace;
import io.qpkit.internal.kit.run.RunSettings;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.run.Symptom;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.internal.kit.scenario.ScenarioText;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceUnavailableException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FuzzerTest {
    private static final RuleBook RULES = RuleBook.standard();

    @Test
    void aSeedRepeatsItsRunAndAnotherSeedDoesNot() throws DeviceUnavailableException {
        assertThat(fuzz(SoftRoce::inMemory, 5, 40))
                .usingRecursiveComparison()
                .comparingOnlyFields("steps", "unreachedCells")
                .isEqualTo(fuzz(SoftRoce::inMemory, 5, 40))
                .isNotEqualTo(fuzz(SoftRoce::inMemory, 6, 40));
    }

    @ParameterizedTest
    @CsvSource({
        "unsignaled-flush-dropped, flush.send.",
        "half-applied-modify, modify.refused.",
        "fence-ignored, data.",
        "srq-limit-one-late, srq.",
        "disconnect-flushes-nothing, flush.",
        "xrc-target-flushes-srqs, srq."
    })
    void aSeededBugIsFoundUnderItsRuleAndShrunkToAFewStepsThatReplay(String name, String family)
            throws DeviceUnavailableException {
        SeededBug bug = SeededBug.named(name);
        FuzzFinding found =
                firstOf(() -> bug.wrap(SoftRoce.inMemory()), 1, 1000).orElseThrow();
        assertThat(found.rule().id()).startsWith(family);
        assertThat(found.stepsAfterSetUp()).isLessThanOrEqualTo(12);
        assertThat(found.repeatability()).isEqualTo("failed again in 5 of 5 reruns");
        Case saved = new Case("saved", ScenarioFile.parse("saved", ScenarioText.of(found.scenario())));
        try (Runner buggy = open(() -> bug.wrap(SoftRoce.inMemory()));
                Runner sound = open(SoftRoce::inMemory)) {
            assertThat(buggy.run(saved).findings()).extracting(Finding::rule).contains(found.rule());
            assertThat(sound.run(saved).outcome()).isEqualTo(Outcome.PASSED);
        }
    }

    @Test
    void aKeptFailureDoesNotKeepItsDevice() throws DeviceUnavailableException {
        List<WeakReference<Device>> opened = new ArrayList<>();
        DeviceSource source = () -> {
            Device device = SeededBug.named("half-applied-modify").wrap(SoftRoce.inMemory());
            opened.add(new WeakReference<>(device));
            return device;
        };
        Scenario failing = firstOf(source, 1, 1000).orElseThrow().scenario();
        opened.clear();

        try (Runner runner = open(source)) {
            Execution.Executor executor = Execution.by(runner, null);
            Execution kept = executor.execute(failing, Pace.USUAL);
            executor.execute(failing, Pace.USUAL);
            System.gc();

            assertThat(opened.get(0).get()).isNull();
            assertThat(kept.programs().get(0).get().text()).contains("ibv_modify_qp");
        }
    }

    @Test
    void aFindingThatNeverComesAgainIsKeptWholeAndMarked() throws DeviceUnavailableException {
        // The runner opens the device afresh after a failure, and the bug is gone.
        Iterator<Device> devices = Stream.concat(
                        Stream.of(SeededBug.named("half-applied-modify").wrap(SoftRoce.inMemory())),
                        Stream.generate(SoftRoce::inMemory))
                .iterator();
        FuzzFinding found = firstOf(devices::next, 1, 1000).orElseThrow();
        assertThat(found.repeatability()).isEqualTo("failed again in 0 of 5 reruns");
        assertThat(found.scenario().steps())
                .hasSize(found.finding().lastStep().orElseThrow().number());
    }

    @Test
    @EnabledIfSystemProperty(named = "qpkit.wholeSuite", matches = "true")
    void theRunGoesOnAfterAFindingAndKeepsOneForEachSymptom() throws DeviceUnavailableException {
        Fuzzer fuzzer = fuzz(
                () -> SeededBug.named("half-applied-modify")
                        .wrap(SeededBug.named("unsignaled-flush-dropped").wrap(SoftRoce.inMemory())),
                1,
                100);
        assertThat(fuzzer.findings())
                .extracting(FuzzFinding::name)
                .doesNotHaveDuplicates()
                .contains("modify.refused.unchanged", "flush.send.posted-late");
        assertThat(fuzzer.violations(RULES.rule("flush.send.posted-late"))).isGreaterThan(1);
    }

    @Test
    void oneScenarioGivesEachOfItsFindingsWithAProgramThatEndsThere() throws DeviceUnavailableException {
        try (Runner runner = open(() -> SeededBug.named("half-applied-modify")
                .wrap(SeededBug.named("unsignaled-flush-dropped").wrap(SoftRoce.inMemory())))) {
            long number = 0;
            while (number < 300
                    && !families(fuzzer(runner, 1).next(number, () -> true)).containsAll(List.of("flush", "modify"))) {
                number++;
            }
            List<FuzzFinding> shrunk = fuzzer(runner, 1).next(number, () -> false);
            assertThat(families(shrunk)).contains("flush", "modify");
            assertThat(shrunk).allSatisfy(found -> {
                assertThat(found.repeated()).isEqualTo(5);
                assertThat(found.stepsAfterSetUp()).isLessThanOrEqualTo(12);
                String last = found.rule().id().startsWith("flush.") ? "IBV_WC_WR_FLUSH_ERR;" : "return got [!=]= ";
                assertThat(found.program().text())
                        .containsOnlyOnce("printf(\"expected ")
                        .containsPattern(last + ".*\n}\n$");
            });
        }
    }

    private static List<String> families(List<FuzzFinding> findings) {
        return findings.stream()
                .map(found -> found.rule().id().split("\\.", 2)[0])
                .distinct()
                .toList();
    }

    @Test
    void aKnownFindingIsShrunkOnceAndThenOnlyCounted() throws DeviceUnavailableException {
        try (Runner runner =
                open(() -> SeededBug.named("unsignaled-flush-dropped").wrap(SoftRoce.inMemory()))) {
            AtomicInteger executions = new AtomicInteger();
            Execution.Executor counting = (scenario, pace) -> {
                executions.incrementAndGet();
                return Execution.by(runner, null).execute(scenario, pace);
            };
            Fuzzer fuzzer = new Fuzzer(RULES, runner.device(), counting, 1, Finding::fails, finding -> true, true);
            while (fuzzer.runs() < 60) {
                int before = executions.get();
                boolean nothingNew = fuzzer.next(fuzzer.runs(), () -> false).isEmpty();
                assertThat(executions.get() - before == 1).isEqualTo(nothingNew);
            }
            assertThat(fuzzer.violations(RULES.rule("flush.send.posted-late"))).isGreaterThan(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 0"})
    void aDoubtfulFailureCountsOnlyIfItComesAgainAndIsTriedAgainOnlyWhileItIsNew(boolean real, int kept)
            throws DeviceUnavailableException {
        try (Runner buggy = open(() -> SeededBug.named("half-applied-modify").wrap(SoftRoce.inMemory()));
                Runner sound = open(SoftRoce::inMemory)) {
            AtomicInteger doubted = new AtomicInteger();
            AtomicInteger triedAgain = new AtomicInteger();
            Execution.Executor doubting = (scenario, pace) -> {
                if (pace == Pace.USUAL) {
                    triedAgain.incrementAndGet();
                    return Execution.by(real ? buggy : sound, null).execute(scenario, pace);
                }
                Execution run = Execution.by(buggy, null).execute(scenario, pace);
                boolean failed = run.result().outcome() == Outcome.FAILED;
                doubted.addAndGet(failed ? 1 : 0);
                return new Execution(
                        run.result(), run.stepsTaken(), 0, run.rules(), run.cells(), failed, run.programs());
            };
            Fuzzer fuzzer = new Fuzzer(RULES, buggy.device(), doubting, 1);
            while (doubted.get() < 6) {
                fuzzer.start(fuzzer.runs());
                fuzzer.finishOldest(found -> {});
            }
            assertThat(fuzzer.findings().stream().map(FuzzFinding::rule).distinct())
                    .hasSize(kept);
            assertThat(triedAgain).hasValue(real ? fuzzer.findings().size() : 6);
        }
    }

    @Test
    void aKnownDepartureDoesNotHideAnotherViolationOfItsRule() throws DeviceUnavailableException {
        try (Runner runner = open(() -> SeededBug.named("half-applied-modify").wrap(SoftRoce.inMemory()))) {
            Predicate<Finding> known =
                    finding -> finding.lastStep().orElseThrow().number() % 2 == 0;
            Fuzzer fuzzer =
                    new Fuzzer(RULES, runner.device(), Execution.by(runner, null), 1, Finding::fails, known, true);
            while (fuzzer.runs() < 100
                    && fuzzer.findings().stream()
                            .noneMatch(found -> found.name().equals("modify.refused.unchanged-2"))) {
                fuzzer.next(fuzzer.runs(), () -> false);
            }
            assertThat(fuzzer.findings())
                    .filteredOn(found -> found.name().matches("modify.refused.unchanged(-2)?"))
                    .extracting(found -> known.test(found.finding()))
                    .containsExactlyInAnyOrder(true, false);
        }
    }

    @Test
    void aBugDoesNotHideAnotherThatBreaksItsRuleWithAnotherAnswer() throws DeviceUnavailableException {
        try (Runner runner = open(() -> SeededBug.named("rnr-exhaustion-as-timeout")
                .wrap(SeededBug.named("rnr-retry-zero-is-endless").wrap(SoftRoce.inMemory())))) {
            Fuzzer fuzzer = fuzzer(runner, 1);
            List<String> answers = new ArrayList<>();
            while (fuzzer.runs() < 1000 && !answers.containsAll(List.of("nothing", "RETRY_EXC_ERR"))) {
                fuzzer.next(fuzzer.runs(), () -> true).stream()
                        .filter(found -> found.rule().id().equals("fault.rc.rnr-retries"))
                        .forEach(
                                found -> answers.add(Symptom.of(found.finding()).got()));
            }
            assertThat(answers).contains("nothing", "RETRY_EXC_ERR");
        }
    }

    @Test
    void aQueueThatAStepFillsKeepsItsSizeAndAnotherLosesIt() throws DeviceUnavailableException {
        Scenario scenario = ScenarioFile.parse("full", """
     version: 1
     title: Full
     qps: {a: {type: RC, max_send_wr: 2, max_recv_wr: 3}}
     steps:
       - post_recv: {qp: a, count: max_wr+1}
     """);
        Scenario shortest =
                new Shrinker(scenario, candidate -> candidate.steps().equals(scenario.steps()), () -> false).shortest();

        assertThat(shortest.qps().get(0).options())
                .containsKey(Keys.MAX_RECV_WR)
                .doesNotContainKey(Keys.MAX_SEND_WR);
    }

    static Runner open(DeviceSource device) throws DeviceUnavailableException {
        return Runner.open(RULES, device, RunSettings.standard());
    }

    static Fuzzer fuzzer(Runner runner, long seed) {
        return new Fuzzer(RULES, runner.device(), Execution.by(runner, null), seed);
    }

    private static Optional<FuzzFinding> firstOf(DeviceSource device, long seed, int runs)
            throws DeviceUnavailableException {
        try (Runner runner = open(device)) {
            Fuzzer fuzzer = fuzzer(runner, seed);
            Optional<FuzzFinding> found = Optional.empty();
            while (found.isEmpty() && fuzzer.runs() < runs) {
                found = fuzzer.next(fuzzer.runs(), () -> false).stream().findFirst();
            }
            return found;
        }
    }

    private static Fuzzer fuzz(DeviceSource device, long seed, int runs) throws DeviceUnavailableException {
        try (Runner runner = open(device)) {
            Fuzzer fuzzer = fuzzer(runner, seed);
            while (fuzzer.runs() < runs) {
                fuzzer.next(fuzzer.runs(), () -> false);
            }
            return fuzzer;
        }
    }
}
