package io.qpkit.model.internal.search;

import io.qpkit.verbs.Cq;
import org.pcollections.HashTreePSet;
import org.pcollections.PSet;

/**
 * The QPs that feed a CQ. They stay in groups of their own until it is armed, or until together they could overrun it.
 *
 * @param load at least as many completions as they can make of what has been posted
 */
public record CqUse(PSet<GroupKey> feeders, long load) {
    public static final CqUse NONE = new CqUse(HashTreePSet.empty(), 0);

    /** Polls are not counted, so the load is counted afresh whenever it seems too high. */
    public CqUse afterPosting(int requests, Cq cq, Groups groups) {
        if (load + requests <= cq.cqe()) {
            return new CqUse(feeders, load + requests);
        }
        long counted = 0;
        for (Groups.Group group : groups.of(feeders)) {
            counted += group.states().states().stream()
                    .mapToInt(state -> state.sumOn(
                            cq,
                            queue -> queue.entries().size()
                                    + queue.expected().size()
                                    + queue.overdue().size()))
                    .max()
                    .orElse(cq.cqe());
        }
        return new CqUse(feeders, counted + requests);
    }
}
