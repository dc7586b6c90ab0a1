package io.qpkit.model.internal.rules;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.rules.ErrorRule;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.Send;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The {@code fault.*} rules, which are a table: what follows when a request meets an error, as far as the rule's level admits it. */
public final class ErrorOutcomes {
    private ErrorOutcomes() {}

    public static List<RuleHit> hits(DeviceState state, ErrorRule error, ErrorRule.Effect effect) {
        return Seq.flatMap(
                error.outcomes(),
                outcome -> outcome.effect() == effect
                        ? state.context().rules().outcome(error.rule(), outcome.name()).stream()
                                .toList()
                        : List.of());
    }

    /** For each outcome in which the request fails, the states that it leads to. */
    public static <T> List<T> failing(
            DeviceState state, ErrorRule error, BiFunction<DeviceState, ErrorRule.Outcome, List<T>> fail) {
        return Seq.flatMap(
                error.outcomes(),
                outcome -> outcome.effect() == ErrorRule.Effect.FAILS
                        ? Seq.flatMap(state.taking(error.rule(), outcome.name()), taken -> fail.apply(taken, outcome))
                        : List.of());
    }

    /** The states in which the request goes on in spite of the error; none, for most errors. */
    public static List<DeviceState> ignoring(ErrorRule error, List<DeviceState> states) {
        return Seq.flatMap(states, state -> Seq.map(hits(state, error, ErrorRule.Effect.IGNORED), state::with));
    }

    /** The states in which the send at that position has met an error that only its own side shows. */
    public static List<DeviceState> failSend(
            ErrorRule error,
            DeviceState state,
            int index,
            int position,
            Send.Cause cause,
            ExpectedCompletion.@Nullable NotBefore notBefore) {
        return failing(state, error, (taken, outcome) -> {
            ErrorRule.Side side = outcome.requester();
            return side == null
                    ? List.of()
                    : List.of(taken.change(
                            index,
                            qp -> qp.withSend(position, send -> send.with(result(error, side, cause, notBefore)))));
        });
    }

    public static Send.Result result(
            ErrorRule error, ErrorRule.Side side, Send.Cause cause, ExpectedCompletion.@Nullable NotBefore notBefore) {
        return new Send.Result(side.statuses(), side.state(), List.of(error.rule()), cause, notBefore);
    }
}
