package io.qpkit.internal.kit.worker;

import org.jspecify.annotations.Nullable;

/**
 * A case for the worker to run.
 *
 * @param yaml the text of a scenario file, or null for the suite's case of that id
 * @param fuzzing present if the answer is to be an attempt, and not only a result
 */
public record Order(
        String id, @Nullable String yaml, @Nullable Fuzzing fuzzing) {
    /** {@code journal} is the name of a file that exists. */
    record Fuzzing(boolean hasty, String journal) {}

    public Order(String id, @Nullable String yaml) {
        this(id, yaml, null);
    }
}
