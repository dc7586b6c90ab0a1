package io.qpkit.softroce.internal.wire;

/** What a {@link MemoryWire} does to packets: a seed, four probabilities and the longest delay. */
public record Impairments(
        long seed, double loss, double duplication, double reordering, double delay, long maxDelayNs) {
    public static final Impairments NONE = new Impairments(0, 0, 0, 0, 0, 0);
}
