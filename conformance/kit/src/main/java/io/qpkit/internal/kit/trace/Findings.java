package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.TextBlock;
import io.qpkit.internal.kit.trace.TraceFinding.Kind;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Gathers findings. One that repeats is only counted, so a loop in the program costs neither memory nor pages. */
final class Findings {
    static final int MOST_OF_A_KIND = 100;

    private record Key(Kind kind, Object sameness) {}

    private final Map<Key, TraceFinding> found = new LinkedHashMap<>();
    private final Map<Kind, Integer> distinct = new EnumMap<>(Kind.class);

    /** The title and the body are asked for only if nothing with that {@code sameness} has been found. */
    void add(Kind kind, Object sameness, Place place, Supplier<String> title, Consumer<TextBlock> body) {
        Key key = new Key(kind, sameness);
        boolean overflows = !found.containsKey(key) && distinct.merge(kind, 1, Integer::sum) > MOST_OF_A_KIND;
        found.compute(overflows ? new Key(kind, kind) : key, (unused, first) -> {
            if (first != null) {
                return new TraceFinding(kind, first.title(), first.place(), first.body(), first.times() + 1);
            }
            if (overflows) {
                return new TraceFinding(
                        kind, "others, past the first " + MOST_OF_A_KIND + " of this kind", place, List.of(), 1);
            }
            TextBlock block = new TextBlock();
            body.accept(block);
            return new TraceFinding(kind, title.get(), place, block.lines(), 1);
        });
    }

    void unknown(Place place, String title, String why) {
        add(Kind.UNKNOWN, why, place, () -> title, block -> block.field("why", why));
    }

    List<TraceFinding> sorted() {
        return found.values().stream()
                .sorted(Comparator.comparing(TraceFinding::kind))
                .toList();
    }
}
