package io.qpkit.internal.profile;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.qpkit.internal.rules.Names;
import io.qpkit.internal.rules.Node;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The situations that a departure is limited to. An empty set or a null leaves that part open. */
public record Condition(
        Set<QpType> types,
        Set<QpState> states,
        @Nullable Boolean srq,
        @Nullable Boolean signaled,
        @Nullable Boolean setsState,
        @Nullable Boolean missing,
        Set<QpField> fields) {
    public static final Condition ALWAYS = new Condition(Set.of(), Set.of(), null, null, null, null, Set.of());

    static Condition read(Node node) {
        node.allowKeys("type", "state", "srq", "signaled", "sets_state", "missing", "field");
        Condition condition = new Condition(
                anyOf(node, "type", Names.TYPES),
                anyOf(node, "state", Names.STATES),
                flag(node, "srq"),
                flag(node, "signaled"),
                flag(node, "sets_state"),
                flag(node, "missing"),
                anyOf(node, "field", Names.FIELDS));
        if (condition.equals(ALWAYS)) {
            throw node.error("'when' is empty; delete it if the departure shows everywhere");
        }
        return condition;
    }

    void write(ObjectNode node) {
        types.stream().sorted().forEach(type -> node.withArrayProperty("type").add(type.name()));
        states.stream()
                .sorted()
                .forEach(state -> node.withArrayProperty("state").add(state.name()));
        fields.stream()
                .sorted()
                .forEach(field -> node.withArrayProperty("field").add(field.cName()));
        node.put("srq", srq)
                .put("signaled", signaled)
                .put("sets_state", setsState)
                .put("missing", missing)
                .removeNulls();
    }

    /** As a profile writes it. */
    public String text() {
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        write(node);
        return node.toString().replace("\"", "").replaceAll("[:,]", "$0 ");
    }

    /** A part that the situation does not know meets no condition. */
    public boolean holdsIn(Situation situation) {
        return allows(types, situation.type())
                && allows(states, situation.state())
                && allows(fields, situation.field())
                && (missing == null || missing == situation.missing())
                && (srq == null || srq.equals(situation.srq()))
                && (signaled == null || signaled.equals(situation.signaled()))
                && (setsState == null || setsState.equals(situation.setsState()));
    }

    private static <T> boolean allows(Set<T> wanted, @Nullable T value) {
        return wanted.isEmpty() || (value != null && wanted.contains(value));
    }

    private static <T> Set<T> anyOf(Node parent, String key, Names<T> names) {
        Set<T> values =
                parent.find(key).map(node -> Set.copyOf(node.each(names))).orElse(Set.of());
        if (values.isEmpty() && parent.find(key).isPresent()) {
            throw parent.get(key).error("'" + key + "' is empty");
        }
        return values;
    }

    private static @Nullable Boolean flag(Node parent, String key) {
        return parent.find(key).map(Node::flag).orElse(null);
    }
}
