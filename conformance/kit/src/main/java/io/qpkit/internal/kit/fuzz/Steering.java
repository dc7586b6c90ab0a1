package io.qpkit.internal.kit.fuzz;

import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * What the fuzzer leans towards. It is fixed while a list of choices is expanded and shrunk.
 *
 * @param deck each action as many times as its weight
 * @param cells those that near misses aim at first
 */
record Steering(List<Action> deck, List<Cell> cells) {
    static Steering towards(Collection<Rule> unreachedRules, Collection<Cell> unreachedCells) {
        return new Steering(
                Arrays.stream(Action.values())
                        .flatMap(action -> Collections.nCopies(action.weight(unreachedRules), action).stream())
                        .toList(),
                List.copyOf(unreachedCells));
    }
}
