package io.qpkit.internal.model.lists;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Changed copies of lists, sets and maps, which nobody changes afterwards. All keep their order, so that a verdict's wording repeats from run to run. */
public final class Seq {
    private Seq() {}

    public static <T> List<T> append(List<T> list, T item) {
        return concat(list, List.of(item));
    }

    public static <T> List<T> concat(List<T> first, List<T> second) {
        List<T> joined = new ArrayList<>(first.size() + second.size());
        joined.addAll(first);
        joined.addAll(second);
        return joined;
    }

    public static <T> List<T> replace(List<T> list, int index, T item) {
        List<T> copy = new ArrayList<>(list);
        copy.set(index, item);
        return copy;
    }

    public static <T> List<T> drop(List<T> list, int count) {
        return List.copyOf(list.subList(count, list.size()));
    }

    public static <T extends Enum<T>> Set<T> add(Set<T> set, T item) {
        if (set.contains(item)) {
            return set;
        }
        Set<T> copy = EnumSet.of(item);
        copy.addAll(set);
        return copy;
    }

    /** A null value removes the key. */
    public static <K, V> Map<K, V> put(Map<K, V> map, K key, @Nullable V value) {
        Map<K, V> copy = new LinkedHashMap<>(map);
        if (value == null) {
            copy.remove(key);
        } else {
            copy.put(key, value);
        }
        return copy;
    }

    /** Every result of a step that may branch, from every start. */
    public static <A, B> List<B> flatMap(List<A> starts, Function<A, List<B>> step) {
        if (starts.size() <= 1) {
            return starts.isEmpty() ? List.of() : step.apply(starts.get(0));
        }
        List<B> results = new ArrayList<>();
        for (A start : starts) {
            results.addAll(step.apply(start));
        }
        return results;
    }

    public static <A, B> List<B> map(List<A> items, Function<A, B> change) {
        if (items.isEmpty()) {
            return List.of();
        }
        List<B> results = new ArrayList<>(items.size());
        for (A item : items) {
            results.add(change.apply(item));
        }
        return results;
    }
}
