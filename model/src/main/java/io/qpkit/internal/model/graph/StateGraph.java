package io.qpkit.internal.model.graph;

import io.qpkit.internal.rules.RequestError;
import io.qpkit.internal.rules.RuleTables;
import io.qpkit.rules.Cell;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jgrapht.Graph;
import org.jgrapht.GraphPath;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.graph.DefaultDirectedGraph;

/** The ways from state to state: the valid modifies, and the send error that is the only way into SQE. */
public final class StateGraph {
    /** One step of a route. */
    public record Edge(QpState from, QpState to, boolean byError) {}

    private record Trip(QpType type, QpState from, QpState to) {}

    private final RuleBook rules;
    private final Map<Trip, List<Edge>> routes = new HashMap<>();

    public StateGraph(RuleBook rules) {
        this.rules = rules;
        for (QpType type : QpType.values()) {
            BFSShortestPath<QpState, Edge> search = new BFSShortestPath<>(graph(type));
            for (QpState from : QpState.values()) {
                for (QpState to : QpState.values()) {
                    GraphPath<QpState, Edge> path = search.getPath(from, to);
                    if (path != null) {
                        routes.put(new Trip(type, from, to), List.copyOf(path.getEdgeList()));
                    }
                }
            }
        }
    }

    /** A shortest route, which has no edges if the states are the same. */
    public Optional<List<Edge>> route(QpType type, QpState from, QpState to) {
        return Optional.ofNullable(routes.get(new Trip(type, from, to)));
    }

    /** The states that a new QP can be brought to. */
    public List<QpState> reachableStates(QpType type) {
        return Arrays.stream(QpState.values())
                .filter(state -> route(type, QpState.RESET, state).isPresent())
                .toList();
    }

    /** The cells, valid or not, whose first state is reachable. */
    public List<Cell> reachableCells(QpType type) {
        List<QpState> states = reachableStates(type);
        return rules.transitions().cells().stream()
                .filter(cell -> cell.type() == type && states.contains(cell.from()))
                .toList();
    }

    /** The valid modifies, and the error. */
    public Graph<QpState, Edge> graph(QpType type) {
        Graph<QpState, Edge> graph = new DefaultDirectedGraph<>(Edge.class);
        Arrays.stream(QpState.values()).forEach(graph::addVertex);
        for (Cell cell : rules.transitions().cells()) {
            if (cell.type() == type && cell.valid()) {
                graph.addEdge(cell.from(), cell.to(), new Edge(cell.from(), cell.to(), false));
            }
        }
        if (sendFaultLeadsToSqe(type)) {
            graph.addEdge(QpState.RTS, QpState.SQE, new Edge(QpState.RTS, QpState.SQE, true));
        }
        return graph;
    }

    private boolean sendFaultLeadsToSqe(QpType type) {
        return RuleTables.of(rules).errors().stream()
                .filter(rule ->
                        rule.error() == RequestError.SEND_LKEY && rule.types().contains(type))
                .flatMap(rule -> rule.outcomes().stream())
                .anyMatch(outcome ->
                        outcome.requester() != null && outcome.requester().state() == QpState.SQE);
    }
}
