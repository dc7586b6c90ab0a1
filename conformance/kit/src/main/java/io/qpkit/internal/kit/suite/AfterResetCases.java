package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.profile.AfterResetIds;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Other cases once more, on QPs that have had a life with other PSNs. */
final class AfterResetCases {
    /** Those that test a check, a counter or a cache, which a reset must set up afresh. */
    private static final Pattern CHOSEN = Pattern.compile("(fault(?=.*/alone)|psn|rnr|mtu)/(rc|uc|ud)/.*");

    private static final int FIRST_PSN = 0x700000;

    private AfterResetCases() {}

    static void addTo(Catalogue catalogue) {
        for (Case first : catalogue.cases()) {
            if (CHOSEN.matcher(first.id()).matches()) {
                Stream.of(QpType.RC, QpType.UC, QpType.UD)
                        .filter(type -> first.scenario().qps().equals(List.of(Steps.qp(A, type), Steps.qp(B, type))))
                        .forEach(type -> repeat(catalogue, first, type));
            }
        }
    }

    private static void repeat(Catalogue catalogue, Case first, QpType type) {
        for (QpState end : List.of(QpState.RTS, QpState.ERR)) {
            catalogue.add(
                    AfterResetIds.of(first.id(), end),
                    first.scenario().title() + ", after a reset from " + end,
                    again(first.scenario(), type, end));
        }
    }

    private static ScenarioBuilder again(Scenario scenario, QpType type, QpState end) {
        ScenarioBuilder builder = ScenarioBuilder.pair(type);
        scenario.needs().forEach(builder::needing);
        for (String qp : List.of(A, B)) {
            builder.then(up(qp).with(QpField.SQ_PSN, FIRST_PSN).with(QpField.RQ_PSN, FIRST_PSN));
        }
        return builder.then(Seq.map(remoteOpcodes(scenario, type), opcode -> send(A, opcode)))
                .transfer(A, B)
                .transfer(B, A)
                .then(bring(A, end), bring(B, end))
                .resetBoth()
                .then(scenario.steps());
    }

    /** Only those that the case uses, so that it needs no more of the device than before. */
    private static List<WrOpcode> remoteOpcodes(Scenario scenario, QpType type) {
        List<WrOpcode> fetches = Seq.append(FailingRequest.ATOMICS, WrOpcode.RDMA_READ);
        return scenario.steps().stream()
                .flatMap(step -> step.requests().stream())
                .map(request -> request.get(Keys.OPCODE, WrOpcode.SEND))
                .filter(opcode -> opcode == WrOpcode.RDMA_WRITE
                        ? !type.isDatagram()
                        : type == QpType.RC && fetches.contains(opcode))
                .distinct()
                .toList();
    }
}
