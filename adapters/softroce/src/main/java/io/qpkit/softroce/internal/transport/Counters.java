package io.qpkit.softroce.internal.transport;

/** What a device has sent, received, repeated and dropped. No verb shows these numbers. */
@SuppressWarnings("EnumOrdinal")
public final class Counters {
    private final long[] counts = new long[Counter.values().length];

    Counters() {}

    void add(Counter counter) {
        counts[counter.ordinal()]++;
    }

    public long get(Counter counter) {
        return counts[counter.ordinal()];
    }
}
