package io.qpkit.internal.explain;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.rules.Cell;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where an attribute can be set.
 *
 * @param route the modifies that change it and lead back to the state in question; empty if there are none
 * @param lackingSqd if the route goes through SQD, the profiled drivers on which it is closed
 * @param rdmaCm where rdma_cm takes the attribute from
 */
public record AttrGuide(
        Attr attr,
        QpType type,
        List<Cell> cells,
        List<Question> route,
        List<String> lackingSqd,
        @Nullable String rdmaCm) {
    List<String> lines() {
        TextBlock block = new TextBlock();
        String name = "IBV_QP_" + attr;
        if (cells.isEmpty()) {
            return block.field("where", "no modify takes " + name + " on " + type)
                    .lines();
        }
        block.field("where", name + " can be set on " + type + " in " + String.join(", ", cellNames()));
        block.fields("route", Seq.map(route, Question::asStep));
        if (route.stream().anyMatch(step -> step.to() == QpState.RESET)) {
            block.field("", "RESET discards the QP's requests and its connection, so the peer has to start again too");
        } else if (route.stream().anyMatch(step -> step.to() == QpState.SQD)) {
            block.field("", "in SQD, first wait until ibv_query_qp shows sq_draining = 0");
            if (!lackingSqd.isEmpty()) {
                block.field(
                        "",
                        "there is no SQD on " + String.join(", ", lackingSqd)
                                + "; there, go through RESET and connect again");
            }
        }
        if (rdmaCm != null) {
            block.field("with rdma_cm", rdmaCm);
        }
        return block.lines();
    }

    Map<String, Object> facts() {
        return Answer.facts(
                "attribute",
                "IBV_QP_" + attr,
                "type",
                type.name(),
                "cells",
                cellNames(),
                "route",
                Seq.map(route, Question::facts),
                "rdma_cm",
                rdmaCm);
    }

    private List<String> cellNames() {
        return Seq.map(
                cells,
                cell -> cell.from() + " -> " + cell.to() + (cell.required().has(attr) ? " (required)" : ""));
    }
}
