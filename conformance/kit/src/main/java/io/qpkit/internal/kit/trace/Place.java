package io.qpkit.internal.kit.trace;

/** A line of a trace. */
public record Place(String file, long line) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
