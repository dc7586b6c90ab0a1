package io.qpkit.internal.model.verify;

import io.qpkit.rules.Rule;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a walk of one QP type found.
 *
 * @param complete whether it reached every state within its bounds
 * @param violations a shortest trace to each broken invariant
 * @param fired the rules that some edge applied
 */
public record Exploration(
        int states, long edges, boolean complete, Map<Invariant, List<String>> violations, Set<Rule> fired) {}
