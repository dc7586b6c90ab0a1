package io.qpkit.internal.kit.scenario;

import io.qpkit.internal.rules.Node;
import io.qpkit.verbs.QpField;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A key that a step can have, with the type of its value. There is one object for each, in {@link Keys}. */
public final class Option<T> {
    private final String key;
    private final Function<Node, T> reader;
    private final @Nullable Kind names;
    private final @Nullable QpField field;

    Option(String key, Function<Node, T> reader) {
        this(key, reader, null);
    }

    /** {@code names} is the kind of object that the value is the name of. */
    Option(String key, Function<Node, T> reader, @Nullable Kind names) {
        this(key, reader, names, null);
    }

    Option(String key, Function<Node, T> reader, @Nullable Kind names, @Nullable QpField field) {
        this.field = field;
        this.key = key;
        this.reader = reader;
        this.names = names;
    }

    /** The member of {@code ibv_qp_attr} that it sets, if it sets one. */
    public @Nullable QpField field() {
        return field;
    }

    String key() {
        return key;
    }

    Optional<Kind> names() {
        return Optional.ofNullable(names);
    }

    Step readInto(Step step, Node node) {
        return step.with(this, reader.apply(node));
    }

    @Override
    public String toString() {
        return key;
    }
}
