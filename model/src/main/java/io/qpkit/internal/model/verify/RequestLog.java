package io.qpkit.internal.model.verify;

import io.qpkit.internal.model.lists.Seq;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The explorer's own account of one queue, kept apart from the model's so that it can check it.
 *
 * @param open the requests that were posted and have not been seen to end, oldest first
 */
record RequestLog(int posted, List<Entry> open) {
    static final RequestLog EMPTY = new RequestLog(0, List.of());

    /** A {@code silent} request may end without a completion: it is unsignaled, or its QP has been reset since. */
    record Entry(long wrId, boolean silent) {}

    RequestLog posting(long wrId, boolean signaled) {
        return new RequestLog(posted + 1, Seq.append(open, new Entry(wrId, !signaled)));
    }

    RequestLog discarding() {
        return new RequestLog(posted, Seq.map(open, entry -> new Entry(entry.wrId(), true)));
    }

    /** Empty if the request is not open, or if one ahead of it owes a completion. */
    Optional<RequestLog> completing(long wrId) {
        int position = Seq.map(open, Entry::wrId).indexOf(wrId);
        return position >= 0 && open.subList(0, position).stream().allMatch(Entry::silent)
                ? Optional.of(new RequestLog(posted, Seq.drop(open, position + 1)))
                : Optional.empty();
    }

    /** Without the silent requests that the model no longer holds; a completion of one is then a second end. */
    RequestLog keeping(Set<Long> held) {
        return new RequestLog(
                posted,
                open.stream()
                        .filter(entry -> !entry.silent() || held.contains(entry.wrId()))
                        .toList());
    }
}
