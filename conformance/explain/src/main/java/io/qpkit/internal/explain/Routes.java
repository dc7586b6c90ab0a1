package io.qpkit.internal.explain;

import io.qpkit.internal.model.graph.StateGraph;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.Cell;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The modifies that lead to a state, or to a cell in which an attribute can be set. */
final class Routes {
    private final RuleBook rules;
    private @Nullable StateGraph graph;

    Routes(RuleBook rules) {
        this.rules = rules;
    }

    /** A shortest one, or none if only a fault leads there. */
    Optional<List<Question>> between(QpType type, QpState from, QpState to) {
        if (graph == null) {
            graph = new StateGraph(rules);
        }
        return graph.route(type, from, to)
                .filter(edges -> edges.stream().noneMatch(StateGraph.Edge::byError))
                .map(edges -> edges.stream()
                        .map(edge -> least(rules.transitions().cell(type, edge.from(), edge.to()), AttrMask.NONE))
                        .toList());
    }

    List<Cell> cellsTaking(QpType type, Attr attr) {
        return rules.transitions().cells().stream()
                .filter(cell ->
                        cell.type() == type && cell.valid() && cell.maximal().has(attr))
                // RC has cells out of SQE, but never gets there.
                .filter(cell -> cell.from() != QpState.SQE || type != QpType.RC)
                .toList();
    }

    /** A shortest way to set the attribute and be in the same state again; empty if there is none. */
    List<Question> toChange(QpType type, QpState state, Attr attr) {
        List<Question> best = List.of();
        for (Cell cell : cellsTaking(type, attr)) {
            Optional<List<Question>> there = between(type, state, cell.from());
            Optional<List<Question>> back = between(type, cell.to(), state);
            if (there.isPresent() && back.isPresent()) {
                List<Question> route = Seq.concat(Seq.append(there.get(), least(cell, AttrMask.of(attr))), back.get());
                best = best.isEmpty() || route.size() < best.size() ? route : best;
            }
        }
        return best;
    }

    private static Question least(Cell cell, AttrMask more) {
        return new Question(cell.type(), cell.from(), cell.to(), cell.minimal().with(more));
    }
}
