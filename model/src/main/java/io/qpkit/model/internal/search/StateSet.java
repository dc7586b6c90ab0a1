package io.qpkit.model.internal.search;

import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.RuleHits;
import java.util.List;

/** The states that one group of QPs may be in. */
public sealed interface StateSet permits ListedStates, BoundedStates, GuessedStates, StateSet.Unjudged {
    record Result(StateSet next, List<Violation> violations) {}

    /** The rules do not say what the group does. */
    record Unjudged(String why) implements StateSet {
        @Override
        public Result after(Step step) {
            return new Result(this, List.of());
        }

        @Override
        public List<DeviceState> states() {
            return List.of();
        }

        @Override
        public List<DeviceState> resting() {
            return List.of();
        }
    }

    static StateSet of(DeviceRules rules, DeviceState state) {
        return ListedStates.reachableFrom(rules, List.of(state));
    }

    Result after(Step step);

    /** All of them or, of a deep queue, the one in which the device has got furthest. */
    List<DeviceState> states();

    /** Those in which the device need do nothing more. */
    List<DeviceState> resting();

    /** Whether the device may be in the middle of work that needs no timer. */
    default boolean mayBeBusy() {
        return false;
    }

    default boolean isCertain() {
        return states().size() <= 1 && !mayBeBusy();
    }

    /** The rules that were applied whichever state the device is in. */
    default RuleHits hits() {
        return sharedHits(states());
    }

    /** The resting states that are nearest to the rules. */
    default List<DeviceState> likely() {
        List<DeviceState> resting = resting();
        if (resting.size() <= 1) {
            return resting;
        }
        int fewest = resting.stream().mapToInt(DeviceState::departures).min().orElse(0);
        return resting.stream().filter(state -> state.departures() == fewest).toList();
    }

    default RuleHits likelyHits() {
        return sharedHits(likely());
    }

    static RuleHits sharedHits(List<DeviceState> states) {
        RuleHits shared = states.isEmpty() ? RuleHits.NONE : states.get(0).hits();
        for (DeviceState state : states) {
            shared = shared.sharedWith(state.hits());
        }
        return shared;
    }
}
