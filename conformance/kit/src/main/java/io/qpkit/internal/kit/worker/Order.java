package io.qpkit.internal.kit.worker;

import io.qpkit.internal.kit.run.Pace;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Layout;
import io.qpkit.internal.kit.soak.SoakPlan;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A case for the worker to run.
 *
 * @param yaml the text of a scenario file, or null for the suite's case of that id
 * @param file the name of that file, if it is a user's
 * @param withCalls whether the result is to hold all the case's calls
 * @param fuzzing present if the answer is to be an attempt, and not only a result
 * @param soaking present if there is no case, and the answer is to be a soak's next slice
 */
public record Order(
        String id,
        @Nullable String yaml,
        @Nullable String file,
        boolean withCalls,
        @Nullable Fuzzing fuzzing,
        @Nullable Soaking soaking) {
    /** {@code journal} is the name of a file that exists. */
    record Fuzzing(Pace pace, String journal) {}

    /** Only a worker that has no soak yet reads the first two. */
    record Soaking(SoakPlan plan, int roundsDone, Duration time, boolean last) {}

    public Order(String id, @Nullable String yaml) {
        this(id, yaml, null, false, null, null);
    }

    public static Order of(Case subject, @Nullable String yaml, boolean withCalls) {
        Layout layout = subject.layout();
        return new Order(subject.id(), yaml, layout == null ? null : layout.file(), withCalls, null, null);
    }
}
