package io.qpkit.model.internal.state;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * An immutable list that grows at its end and shrinks at its front in constant time. Versions share an array: the first
 * to grow takes the free slot behind it, and any other copies. So the versions of one list belong to one thread.
 */
public final class Fifo<T> extends AbstractList<T> implements RandomAccess {
    /** A deep queue's states differ near its ends. */
    private static final int HASHED = 16;

    private static final Fifo<?> EMPTY = new Fifo<>(new Object[0], 0, 0);

    private final @Nullable Object[] items;
    private final int from;
    private final int to;

    private Fifo(@Nullable Object[] items, int from, int to) {
        this.items = items;
        this.from = from;
        this.to = to;
    }

    @SuppressWarnings("unchecked")
    public static <T> Fifo<T> empty() {
        return (Fifo<T>) EMPTY;
    }

    public static <T> Fifo<T> copyOf(List<T> list) {
        return list instanceof Fifo<T> fifo ? fifo : new Fifo<>(list.toArray(), 0, list.size());
    }

    public Fifo<T> plus(T item) {
        if (to < items.length && (items[to] == null || items[to] == item)) {
            items[to] = item;
            return new Fifo<>(items, from, to + 1);
        }
        return copy(size() * 3 / 2 + 1).plus(item);
    }

    public Fifo<T> drop(int count) {
        return count == size() ? empty() : new Fifo<>(items, from + count, to);
    }

    public Fifo<T> replacing(int position, T item) {
        Fifo<T> copy = copy(size());
        copy.items[position] = item;
        return copy;
    }

    @Override
    @SuppressWarnings("unchecked")
    public T get(int position) {
        return (T) Objects.requireNonNull(items[from + Objects.checkIndex(position, size())]);
    }

    @Override
    public int size() {
        return to - from;
    }

    /** Unlike {@link #hashCode}, it takes constant time. */
    int quickHash() {
        int hash = size();
        for (int at = from; at < to; at = at == from + HASHED ? Math.max(at + 1, to - HASHED) : at + 1) {
            hash = hash * 31 + Objects.hashCode(items[at]);
        }
        return hash;
    }

    boolean sameAs(Fifo<?> other) {
        return size() == other.size()
                && ((items == other.items && from == other.from)
                        || Arrays.equals(items, from, to, other.items, other.from, other.to));
    }

    private Fifo<T> copy(int capacity) {
        @Nullable Object[] copy = new Object[capacity];
        System.arraycopy(items, from, copy, 0, size());
        return new Fifo<>(copy, 0, size());
    }
}
