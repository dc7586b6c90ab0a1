package io.qpkit.model.internal.state;

import io.qpkit.internal.model.lists.Seq;
import java.util.List;

/**
 * A send or a receive queue, with the completions that it has yielded. They are kept here and not in the CQ, because
 * queues that share a CQ may interleave in any way.
 *
 * @param silent unsignaled successes since the last completion; hardware frees their entries only with the next one
 *
 */
public record WorkQueue<T>(List<T> entries, List<ExpectedCompletion> due, int silent) {
    public static <T> WorkQueue<T> empty() {
        return new WorkQueue<>(List.of(), List.of(), 0);
    }

    public WorkQueue<T> withEntries(List<T> changed) {
        return new WorkQueue<>(changed, due, silent);
    }

    WorkQueue<T> withDue(List<ExpectedCompletion> changed) {
        return new WorkQueue<>(entries, changed, silent);
    }

    public WorkQueue<T> yielding(ExpectedCompletion completion) {
        return new WorkQueue<>(entries, Seq.append(due, completion.freeing(silent + 1)), 0);
    }

    public WorkQueue<T> yieldingSilently() {
        return new WorkQueue<>(entries, due, silent + 1);
    }

    public WorkQueue<T> afterReset() {
        return new WorkQueue<>(List.of(), Seq.map(due, ExpectedCompletion::asStale), 0);
    }

    /** The most entries that a device may count as taken. */
    public int slotsInUse() {
        return entries.size()
                + silent
                + due.stream()
                        .filter(one -> !one.stale())
                        .mapToInt(ExpectedCompletion::slots)
                        .sum();
    }

    /** Whether it has room, unless the device counts the requests that have completed. */
    public boolean isFullUntilPolled(int capacity) {
        return entries.size() < capacity && slotsInUse() >= capacity;
    }
}
