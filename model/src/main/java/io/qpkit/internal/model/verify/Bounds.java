package io.qpkit.internal.model.verify;

/** How many requests QP {@code a} sends and QP {@code b} receives in all, and how many states are too many. */
public record Bounds(int sends, int receives, int states) {
    public static final int BYTES_PER_STATE = 600;

    public static final Bounds STANDARD = new Bounds(2, 1, 400_000);
}
