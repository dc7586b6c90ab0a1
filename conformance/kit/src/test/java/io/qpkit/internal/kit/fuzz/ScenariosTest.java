package io.qpkit.internal.kit.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.run.Pace;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.scenario.IwarpState;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Option;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ScenariosTest {
    private static final RuleBook RULES = RuleBook.standard();
    private static final CoverageBias EVEN = CoverageBias.towards(List.of(), List.of());

    @Test
    void aWindowIsInvalidatedOnlyWhereACrashDoesNoHarm() {
        Predicate<Step> invalidates = request -> (request.has(Keys.MW) || request.has(Keys.REMOTE_MW))
                && Set.of(WrOpcode.LOCAL_INV, WrOpcode.SEND_WITH_INV).contains(request.get(Keys.OPCODE, WrOpcode.SEND));
        try (Device device = SoftRoce.inMemory()) {
            assertThat(requests(some(new Scenarios(RULES, device.info(), true))))
                    .anyMatch(invalidates);
            assertThat(requests(some(new Scenarios(RULES, device.info()))))
                    .noneMatch(invalidates)
                    .anyMatch(request -> request.get(Keys.MW_TYPE, 0) == 2);
        }
    }

    @Test
    void theEngineGetsEveryStepOfRdmaCmAndXrc() {
        try (Device device = SoftRoce.inMemory()) {
            List<Step> requests = requests(some(new Scenarios(RULES, device.info())));

            assertThat(requests.stream().map(Step::verb).distinct())
                    .contains(Verb.LISTEN, Verb.CONNECT, Verb.ACCEPT, Verb.REJECT, Verb.DISCONNECT);
            assertThat(options(requests))
                    .contains(Keys.XRCD, Keys.CQ, Keys.REMOTE_SRQ)
                    .doesNotContain(Keys.TO_IWARP);
        }
    }

    @Test
    void iwarpGetsOnlyWhatItHas() throws DeviceUnavailableException {
        try (Runner runner = FuzzerTest.open(ScenariosTest::callingItselfIwarp)) {
            List<Scenario> scenarios = some(new Scenarios(RULES, runner.device()));
            List<Step> requests = requests(scenarios);

            assertThat(scenarios).allMatch(ScenarioFile::isWellFormed);
            assertThat(requests.stream()
                            .flatMap(step -> step.find(Keys.TYPE).stream())
                            .distinct())
                    .containsOnly(QpType.RC);
            assertThat(requests.stream()
                            .flatMap(step -> step.find(Keys.OPCODE).stream())
                            .distinct())
                    .containsOnly(WrOpcode.SEND, WrOpcode.RDMA_WRITE, WrOpcode.RDMA_READ);
            assertThat(requests.stream()
                            .flatMap(step -> step.find(Keys.TO_IWARP).stream())
                            .distinct())
                    .containsOnly(IwarpState.values());
            assertThat(options(requests))
                    .allMatch(option -> option.field() == null)
                    .doesNotContain(Keys.MASK, Keys.AH, Keys.MW);
            // The runner takes no step of a scenario that has one which iWARP lacks.
            for (Scenario scenario : scenarios.subList(0, 15)) {
                assertThat(Execution.by(runner, null)
                                .execute(scenario, Pace.SHRINKING)
                                .stepsTaken())
                        .isPositive();
            }
        }
    }

    private static List<Scenario> some(Scenarios scenarios) {
        return LongStream.range(0, 150)
                .mapToObj(seed ->
                        scenarios.expand(new Random(seed).longs(20).boxed().toList(), EVEN))
                .toList();
    }

    private static List<Step> requests(List<Scenario> scenarios) {
        return Seq.flatMap(Seq.flatMap(scenarios, Scenario::allSteps), Step::requests);
    }

    private static Set<Option<?>> options(List<Step> requests) {
        return requests.stream()
                .flatMap(step -> step.options().keySet().stream())
                .collect(Collectors.toSet());
    }

    private static Device callingItselfIwarp() {
        return new ForwardingDevice(SoftRoce.inMemory()) {
            @Override
            public DeviceInfo info() {
                DeviceInfo info = inner.info();
                Port port = info.port();
                return new DeviceInfo(
                        info.name(),
                        info.description(),
                        info.qpTypes(),
                        info.features(),
                        info.limits(),
                        new Port(
                                port.number(),
                                port.linkLayer(),
                                port.lid(),
                                port.gids(),
                                port.gidIndex(),
                                Port.Transport.IWARP));
            }
        };
    }
}
