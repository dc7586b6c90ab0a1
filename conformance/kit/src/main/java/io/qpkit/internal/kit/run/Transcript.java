package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.TraceLine;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls of one case. The watchdog reads it while a call is stuck. */
final class Transcript {
    private static final int LINES_SHOWN = 14;
    /** They say nothing about a failure unless it is theirs. */
    private static final Set<String> SET_UP = Set.of("alloc_pd", "create_cq", "create_ah", "reg_mr");

    private record Line(int step, Call call, Supplier<String> result) {
        TraceLine text() {
            return new TraceLine(
                    step, call.name(), call.subject(), call.arguments().get(), result.get());
        }
    }

    private record Pending(Call call, long sinceNs) {}

    private final List<Line> lines = new ArrayList<>();
    private final @Nullable Consumer<TraceLine> listener;
    private volatile int step;
    private volatile boolean abandoned;
    private volatile @Nullable Pending pending;
    private @Nullable Call announced;

    Transcript(@Nullable Consumer<TraceLine> listener) {
        this.listener = listener;
    }

    int step() {
        return step;
    }

    void enterStep(int number) {
        step = number;
    }

    /** If the stuck call ever returns, its thread makes no other. */
    void abandon() {
        abandoned = true;
    }

    void begin(Call call) {
        if (abandoned) {
            throw CaseStopped.skip("abandoned");
        }
        pending = new Pending(call, System.nanoTime());
        // A poll in a loop is announced once.
        if (listener != null
                && (announced == null
                        || !announced.name().equals(call.name())
                        || !announced.subject().equals(call.subject()))) {
            listener.accept(new Line(step, call, () -> "").text());
            announced = call;
        }
    }

    void end() {
        pending = null;
    }

    synchronized void add(Call call, Supplier<String> result) {
        Line line = new Line(step, call, result);
        lines.add(line);
        if (listener != null) {
            listener.accept(line.text());
            announced = null;
        }
    }

    /** The call that has been under way for longer than the limit, if there is one. */
    Optional<Call> stuck(Duration limit) {
        Pending call = pending;
        return call != null && System.nanoTime() - call.sinceNs() > limit.toNanos()
                ? Optional.of(call.call())
                : Optional.empty();
    }

    /** The last lines that bear on the newest one. */
    synchronized List<TraceLine> tail() {
        Deque<TraceLine> shown = new ArrayDeque<>();
        for (int at = lines.size() - 1; at >= 0 && shown.size() < LINES_SHOWN; at--) {
            if (shown.isEmpty() || !SET_UP.contains(lines.get(at).call().name())) {
                shown.addFirst(lines.get(at).text());
            }
        }
        return List.copyOf(shown);
    }
}
