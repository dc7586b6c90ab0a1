package io.qpkit.internal.rules;

import io.qpkit.rules.Cell;
import io.qpkit.rules.TransitionTable;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Expands the grouped lines of a rule file into the cells of the transition table. */
final class TransitionReader {

    private record Stated(Node node, Map<QpType, AttrMask> required, Map<QpType, AttrMask> optional) {}

    private final Node root;
    private final Names<List<QpType>> groups;

    TransitionReader(Node root) {
        this.root = root;
        Map<String, List<QpType>> named = new LinkedHashMap<>();
        for (QpType type : QpType.values()) {
            named.put(type.name(), List.of(type));
        }
        for (Node.Entry group : root.find("type_groups").map(Node::entries).orElse(List.of())) {
            named.put(group.key().text(), group.value().each(Names.TYPES));
        }
        groups = Names.of("QP type or group", named);
    }

    TransitionTable read() {
        // A record as the key would have classes generated for its hashCode, at each start.
        Map<List<QpState>, Stated> stated = new HashMap<>();
        root.get("transitions").items().forEach(node -> readLine(node, stated));
        List<Cell> cells = new ArrayList<>();
        for (QpType type : QpType.values()) {
            for (QpState from : QpState.values()) {
                for (QpState to : QpState.values()) {
                    Stated line = stated.get(List.of(from, to));
                    cells.add(
                            line == null
                                    ? new Cell(type, from, to, false, AttrMask.NONE, AttrMask.NONE)
                                    : new Cell(
                                            type,
                                            from,
                                            to,
                                            true,
                                            maskOf(line.required(), type),
                                            maskOf(line.optional(), type)));
                }
            }
        }
        return new TransitionTable(
                cells, Set.copyOf(root.get("cur_state_allowed_in").each(Names.STATES)));
    }

    private void readLine(Node node, Map<List<QpState>, Stated> stated) {
        node.allowKeys("from", "to", "required", "optional");
        Map<QpType, AttrMask> required = readMasks(node, "required", Map.of());
        Stated line = new Stated(node, required, readMasks(node, "optional", required));
        QpState to = node.get("to").as(Names.STATES);
        for (QpState from : node.get("from").each(Names.STATES)) {
            Stated first = stated.putIfAbsent(List.of(from, to), line);
            if (first != null) {
                throw node.error("cell " + from + " -> " + to + " is stated twice; first at "
                        + first.node().place());
            }
        }
    }

    private Map<QpType, AttrMask> readMasks(Node node, String key, Map<QpType, AttrMask> taken) {
        Map<QpType, AttrMask> masks = new EnumMap<>(QpType.class);
        for (Node.Entry entry : node.find(key).map(Node::entries).orElse(List.of())) {
            for (QpType type : entry.key().as(groups)) {
                for (Attr attr : entry.value().each(Names.ATTRS)) {
                    if (attr == Attr.STATE) {
                        throw entry.value().error("STATE is allowed in every cell and is not listed");
                    }
                    if (maskOf(masks, type).with(maskOf(taken, type)).has(attr)) {
                        throw entry.value().error(attr + " is stated twice for " + type + " in this cell");
                    }
                    masks.put(type, maskOf(masks, type).with(attr));
                }
            }
        }
        return masks;
    }

    private static AttrMask maskOf(Map<QpType, AttrMask> masks, QpType type) {
        return masks.getOrDefault(type, AttrMask.NONE);
    }
}
