package io.qpkit.model.internal.search;

import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Move;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What the search needs from the rules, besides the check of each observation. */
public record DeviceRules(
        Function<DeviceState, List<Move>> moves,
        UnaryOperator<DeviceState> stalled,
        BiFunction<DeviceState, String, DeviceState> separated) {}
