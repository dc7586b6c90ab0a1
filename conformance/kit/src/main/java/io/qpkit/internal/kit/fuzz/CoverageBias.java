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
 * @param actions each action as many times as its weight
 * @param cells those that near misses aim at first
 */
record CoverageBias(List<Action> actions, List<Cell> cells) {
    static CoverageBias towards(Collection<Rule> unreachedRules, Collection<Cell> unreachedCells) {
        return new CoverageBias(
                Arrays.stream(Action.values())
                        .flatMap(action -> Collections.nCopies(action.weight(unreachedRules), action).stream())
                        .toList(),
                List.copyOf(unreachedCells));
    }
}
