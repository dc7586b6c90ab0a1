package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.scenario.Option;
import io.qpkit.internal.kit.scenario.Step;
import java.util.List;
import java.util.SplittableRandom;

/** The decisions that one choice stands for. */
final class Rng {
    private final SplittableRandom random;

    Rng(long choice) {
        this.random = new SplittableRandom(choice);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    long word() {
        return random.nextLong();
    }

    boolean oneIn(int times) {
        return below(times) == 0;
    }

    <T> T among(List<T> items) {
        return items.get(below(items.size()));
    }

    @SafeVarargs
    final <T> T of(T... items) {
        return items[below(items.length)];
    }

    /** The step with the option, one time in so many. */
    <T> Step maybe(int times, Step step, Option<T> option, T value) {
        return oneIn(times) ? step.with(option, value) : step;
    }
}
