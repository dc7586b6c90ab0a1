package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.Problem;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.trace.Entry;
import io.qpkit.internal.trace.Work;
import io.qpkit.verbs.SendFlag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One QP's outstanding requests since its last reset, against which its completions are matched. What looks wrong is held
 * back until the end, because a later line may show that the order of the lines is not that of the calls.
 */
final class Ledger {
    /** Beyond this many unsignaled sends, a failed one is not told from another with the same wr_id. */
    private static final int LOOKAHEAD = 256;

    private static final int MOST_HELD = 8;

    /** A post that the device should perhaps not have taken. */
    record Doubt(Problem problem, Work work, long position, Place place) {}

    record Breach(RuleId law, String expected, String completion, Place place) {}

    /** {@code work} is null if nothing matched; {@code certain} says that no other request could have. */
    record Match(@Nullable Work work, boolean certain) {}

    private static final class Queue {
        final Deque<Work> outstanding = new ArrayDeque<>(0);
        long recorded;
        int poster;
        int poller;
    }

    final List<Doubt> doubts = new ArrayList<>(0);

    private final List<Breach> breaches = new ArrayList<>(0);
    private final Queue sends = new Queue();
    private final Queue receives = new Queue();
    private final boolean signalsAll;
    /** Some request or completion is missing, or may be out of order. */
    private boolean blind;
    /** A completion may have been matched with the wrong request. */
    private boolean unsure;

    Ledger(boolean signalsAll, boolean blind) {
        this.signalsAll = signalsAll;
        this.blind = blind;
    }

    boolean hasPosts() {
        return sends.recorded + receives.recorded > 0;
    }

    int size() {
        return sends.outstanding.size() + receives.outstanding.size();
    }

    List<Breach> breaches() {
        return breaches;
    }

    void loseSight() {
        blind = true;
        breaches.clear();
        sends.outstanding.clear();
        receives.outstanding.clear();
    }

    void doubtMatches() {
        unsure = true;
    }

    void post(Entry.Posted post, List<Problem> problems, int thread, Place place) {
        Queue queue = post.work().isReceive() ? receives : sends;
        queue.recorded++;
        if (queue.poster != 0 && queue.poster != thread) {
            loseSight();
        }
        queue.poster = thread;
        blind |= !post.all();
        if (!blind) {
            queue.outstanding.add(post.work());
        }
        for (Problem problem : problems) {
            if (doubts.size() < MOST_HELD) {
                doubts.add(new Doubt(problem, post.work(), queue.recorded, place));
            }
        }
    }

    void undo(boolean receive, int count) {
        Queue queue = receive ? receives : sends;
        queue.recorded = Math.max(0, queue.recorded - count);
        for (int undone = 0; undone < count && !queue.outstanding.isEmpty(); undone++) {
            queue.outstanding.removeLast();
        }
        doubts.removeIf(doubt -> doubt.work().isReceive() == receive && doubt.position() > queue.recorded);
    }

    /** A failed completion does not say which queue it is from, so both may be possible. Null if there is no telling. */
    @Nullable
    Match complete(Entry.Completed wc, boolean ofSend, boolean ofReceive, int thread, Place place) {
        for (Queue queue : ofSend && ofReceive ? List.of(sends, receives) : List.of(ofSend ? sends : receives)) {
            if (queue.poller != 0 && queue.poller != thread) {
                loseSight();
            }
            queue.poller = thread;
        }
        blind |= !wc.all();
        if (blind) {
            return null;
        }
        Work send = ofSend ? find(sends, wc) : null;
        Work receive = ofReceive ? find(receives, wc) : null;
        Work work = send == null ? receive : send;
        if (work == null) {
            return new Match(null, false);
        }
        unsure |= (send != null && receive != null) || (!wc.succeeded() && !completes(work) && hasTwin(work));
        take(work, wc, place);
        return new Match(work, !unsure);
    }

    void hold(RuleId law, String expected, Entry.Completed wc, Place place) {
        if (!unsure && breaches.size() < MOST_HELD) {
            breaches.add(new Breach(
                    law, expected, "wr_id=0x" + Long.toHexString(wc.wrId()) + " status " + wc.status(), place));
        }
    }

    private boolean completes(Work work) {
        return work.isReceive() || signalsAll || work.has(SendFlag.SIGNALED);
    }

    private @Nullable Work find(Queue queue, Entry.Completed wc) {
        Work silent = null;
        for (Work work : queue.outstanding) {
            if (work.wrId() == wc.wrId()) {
                if (!wc.succeeded() || completes(work)) {
                    return work;
                }
                silent = silent == null ? work : silent;
            }
        }
        return silent;
    }

    /** Whether another send, up to the next signaled one, may be the one that failed. */
    @SuppressWarnings("ReferenceEquality")
    private boolean hasTwin(Work first) {
        int looked = 0;
        for (Work work : sends.outstanding) {
            if (work != first && (work.wrId() == first.wrId() || ++looked > LOOKAHEAD)) {
                return true;
            }
            if (completes(work)) {
                break;
            }
        }
        return false;
    }

    @SuppressWarnings("ReferenceEquality")
    private void take(Work work, Entry.Completed wc, Place place) {
        Iterator<Work> queue = (work.isReceive() ? receives : sends).outstanding.iterator();
        Work overtaken = null;
        for (Work ahead = queue.next(); ahead != work; ahead = queue.next()) {
            if (completes(ahead)) {
                overtaken = overtaken == null ? ahead : overtaken;
            } else {
                queue.remove();
            }
        }
        queue.remove();
        if (overtaken != null) {
            hold(RuleId.COMPLETION_IN_ORDER, "the completion of " + overtaken + " first", wc, place);
            unsure = true;
        } else if (wc.succeeded() && !completes(work)) {
            hold(RuleId.COMPLETION_UNSIGNALED, "no completion for " + work, wc, place);
        }
    }
}
