package io.qpkit.model.internal.state;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive queue, with the completions that it has yielded. They are kept here and not in the CQ, because
 * queues that share a CQ may interleave in any way.
 *
 * @param stale how many of the first {@code expected} are from before a reset or a destroy, and may be gone
 * @param silent how many of {@code expected} are unsignaled successes
 * @param overdue completions that were reported as missing. Each may still come, and breaks nothing more if it does
 */
public record WorkQueue<T>(
        Fifo<T> entries, Fifo<ExpectedCompletion> expected, int stale, int silent, List<ExpectedCompletion> overdue) {
    public static <T> WorkQueue<T> empty() {
        return new WorkQueue<>(Fifo.empty(), Fifo.empty(), 0, 0, List.of());
    }

    public WorkQueue<T> withEntries(List<T> changed) {
        return new WorkQueue<>(Fifo.copyOf(changed), expected, stale, silent, overdue);
    }

    public WorkQueue<T> withOverdue(List<ExpectedCompletion> changed) {
        return new WorkQueue<>(entries, expected, stale, silent, changed);
    }

    /** The stale ones keep their places. */
    public WorkQueue<T> withExpected(List<ExpectedCompletion> changed) {
        return new WorkQueue<>(entries, Fifo.copyOf(changed), stale, countSilent(changed), overdue);
    }

    public WorkQueue<T> yielding(ExpectedCompletion completion) {
        return isUnknown()
                ? this
                : new WorkQueue<>(
                        entries, expected.plus(completion), stale, silent + (completion.isSilent() ? 1 : 0), overdue);
    }

    /** Without the first so many expected completions. */
    public WorkQueue<T> polled(int count) {
        int gone = silent == 0 ? 0 : countSilent(expected.subList(0, count));
        return new WorkQueue<>(entries, expected.drop(count), Math.max(0, stale - count), silent - gone, overdue);
    }

    public WorkQueue<T> afterReset() {
        return new WorkQueue<>(Fifo.empty(), expected, expected.size(), silent, overdue);
    }

    /** Whether it is not known which requests it has had since the last reset. */
    public boolean isUnknown() {
        return expected.size() > stale && expected.get(stale).isUnknown();
    }

    /** With nothing but {@link ExpectedCompletion#UNKNOWN} from before the last reset, from after it, or both. */
    public WorkQueue<T> unknown(boolean before, boolean after) {
        List<ExpectedCompletion> any =
                Collections.nCopies((before ? 1 : 0) + (after ? 1 : 0), ExpectedCompletion.UNKNOWN);
        return new WorkQueue<>(Fifo.empty(), Fifo.copyOf(any), before ? 1 : 0, 0, List.of());
    }

    /** The expected completions from after the last reset. */
    public List<ExpectedCompletion> current() {
        return expected.drop(stale);
    }

    /** The most CQ entries that it has filled. */
    public int completions() {
        return expected.size() - silent;
    }

    /** The most entries that a device may count as taken. */
    public int slotsInUse() {
        return entries.size() + expected.size() - stale;
    }

    /** Whether it is full if the requests whose completions are overdue have never left it. */
    public boolean mayBeFullOfOverdue(int capacity) {
        return !overdue.isEmpty() && slotsInUse() + overdue.size() >= capacity;
    }

    /** Whether it has room, unless the device counts the requests that have completed. */
    public boolean isFullUntilPolled(int capacity) {
        return entries.size() < capacity && slotsInUse() >= capacity;
    }

    private static int countSilent(List<ExpectedCompletion> completions) {
        return (int) completions.stream().filter(ExpectedCompletion::isSilent).count();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof WorkQueue<?> that
                        && stale == that.stale
                        && entries.sameAs(that.entries)
                        && expected.sameAs(that.expected)
                        && overdue.equals(that.overdue));
    }

    @Override
    public int hashCode() {
        return entries.quickHash() * 961 + expected.quickHash();
    }
}
