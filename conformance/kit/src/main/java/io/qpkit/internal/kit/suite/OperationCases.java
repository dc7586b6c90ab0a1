package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.impatient;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.unsignaled;
import static io.qpkit.internal.kit.suite.Steps.up;

import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;

/** Each operation of the per-state mask, tried in each state. */
final class OperationCases {
    private OperationCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : Catalogue.WITH_DATA_PATH) {
            for (QpState state : catalogue.graph().reachableStates(type)) {
                for (Operation operation : Operation.values()) {
                    catalogue.add(
                            Catalogue.id("ops", type, state, operation),
                            type + " in " + state
                                    + (catalogue.rules().allows(state, operation) ? " allows " : " does not allow ")
                                    + operation,
                            attempt(type, state, operation));
                }
            }
        }
    }

    private static ScenarioBuilder attempt(QpType type, QpState state, Operation operation) {
        ScenarioBuilder builder = ScenarioBuilder.pair(type);
        Step enter = bring(A, state);
        return switch (operation) {
            case POST_SEND -> builder.then(up(B), recv(B), enter, send(A));
            case POST_RECV -> builder.then(enter, recv(A));
            case PROCESS_RECV -> builder.then(enter, recv(A), impatient(up(B)), send(B));
            case START_SEND ->
                builder.then(up(B), recv(B), enter, send(A))
                        .settle()
                        .poll("a.send", "b.recv")
                        .then(up(A));
            // An RC send has started, and cannot finish, while its peer has no receive.
            case FINISH_SEND ->
                builder.connect().then(send(A)).settle().then(enter).settle().then(recv(B));
            case FLUSH_SEND -> builder.then(up(B), times(3, recv(B)), enter, send(A), unsignaled(send(A)), send(A));
            case FLUSH_RECV -> builder.then(bring(A, QpState.INIT), times(3, recv(A)), enter);
        };
    }
}
