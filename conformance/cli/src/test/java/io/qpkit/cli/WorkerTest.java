package io.qpkit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.qpkit.cli.device.Adapters;
import io.qpkit.cli.device.WorkerMain;
import io.qpkit.internal.kit.fuzz.Execution;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.kit.run.Pace;
import io.qpkit.internal.kit.run.RunSettings;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Journal;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.internal.kit.suite.Suite;
import io.qpkit.internal.kit.worker.Order;
import io.qpkit.internal.kit.worker.Supervisor;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class WorkerTest {
    private static final Scenario UNTITLED = new Scenario("", Set.of(), List.of(), List.of());

    private static final RuleBook RULES = RuleBook.standard();

    private static Supervisor supervisor(String device) throws DeviceUnavailableException {
        return new Supervisor(
                RULES, new Supervisor.Launch(WorkerMain.class, List.of("--device", device), line -> {}, 4));
    }

    @Test
    void aResultCrossesFromTheWorkerWhole() throws Exception {
        List<Case> sample = Suite.cases(RULES).stream()
                .filter(each -> each.id().hashCode() % 100 == 0)
                .toList();
        Set<Outcome> seen = EnumSet.noneOf(Outcome.class);
        try (Supervisor apart = supervisor(TestDevices.DEAF);
                Runner here = Runner.open(
                        RULES, new Adapters().source(TestDevices.DEAF, DeviceOptions.NONE), RunSettings.standard())) {
            assertThat(apart.device()).isEqualTo(here.device());
            for (Case each : sample) {
                CaseResult result = apart.run(new Order(each.id(), null), each.scenario());
                assertThat(result)
                        .usingRecursiveComparison()
                        .withEqualsForType(Object::equals, Rule.class)
                        .ignoringFields("time")
                        .isEqualTo(here.run(each));
                seen.add(result.outcome());
            }
        }
        assertThat(seen).contains(Outcome.PASSED, Outcome.FAILED, Outcome.SKIPPED);
    }

    @Test
    @EnabledIfSystemProperty(named = "qpkit.wholeSuite", matches = "true")
    void aWorkerThatFreezesFailsItsCaseAndIsReplaced(@TempDir Path folder) throws Exception {
        try (Supervisor supervisor = supervisor(TestDevices.FREEZING)) {
            CaseResult frozen =
                    supervisor.run(new Order("frozen", Files.readString(Scenarios.receive(folder, 1))), UNTITLED);
            assertThat(frozen.outcome()).isEqualTo(Outcome.FAILED);
            assertThat(frozen.findings().get(0).steps())
                    .extracting(TraceLine::call, TraceLine::result)
                    .endsWith(tuple("post_recv", "the process froze for 4 s"));
            assertThat(supervisor
                            .run(new Order("next", "{version: 1, qps: {a: RC}}"), UNTITLED)
                            .outcome())
                    .isEqualTo(Outcome.PASSED);
        }
    }

    @Test
    void aWorkerSendsTheCOfAFinding(@TempDir Path folder) throws Exception {
        Scenario scenario = ScenarioFile.parse("unsignaled", """
                version: 1
                qps: {a: RC}
                steps:
                - bring: {qp: a, to: RTS}
                - post_send: {qp: a, signaled: false}
                - modify: {qp: a, to: ERR}
                """);
        List<String> arguments = List.of("--device", DyingDevice.NAME, "--inject", "unsignaled-flush-dropped");
        try (Supervisor supervisor =
                        new Supervisor(RULES, new Supervisor.Launch(WorkerMain.class, arguments, line -> {}, 30));
                Journal journal = Journal.in(folder, 0)) {
            Execution failed = supervisor.attempts(journal).execute(scenario, Pace.USUAL);
            assertThat(failed.programs().get(0).get().text())
                    .contains("ibv_post_send", "expected wr_id 1 with WR_FLUSH_ERR, got %s");
        }
    }

    @Test
    void aWorkerThatDiesUnderTheFuzzerLeavesItsJournalAndIsReplaced(@TempDir Path folder) throws Exception {
        String before = "version: 1\nqps: {a: RC}\nsteps:\n- bring: {qp: a, to: INIT}\n";
        Scenario fatal = ScenarioFile.parse("fatal", before + "- notify: a.send\n- query: a\n");
        try (Supervisor supervisor = supervisor(DyingDevice.NAME);
                Journal journal = Journal.in(folder, 0)) {
            Execution death = supervisor.attempts(journal).execute(fatal, Pace.USUAL);
            assertThat(death.result().findings().get(0).lastStep().orElseThrow().result())
                    .isEqualTo("the process exited with status 9");
            assertThat(death.stepsTaken()).isEqualTo(2);
            assertThat(ScenarioFile.read(journal.file()).steps())
                    .isEqualTo(fatal.steps().subList(0, 2));
            Execution next = supervisor.attempts(journal).execute(ScenarioFile.parse("sound", before), Pace.USUAL);
            assertThat(next.result().outcome()).isEqualTo(Outcome.PASSED);
            assertThat(next.cells()).containsExactly(RULES.transitions().cell(QpType.RC, QpState.RESET, QpState.INIT));
        }
    }
}
