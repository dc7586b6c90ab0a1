package io.qpkit.softroce.internal.resource;

import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.VerbsException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;

/** A completion queue of a fixed size. After an overrun it gives up what it holds and takes no more. */
public final class CompletionQueue extends RefCounted {
    private enum Armed {
        NO,
        SOLICITED,
        NEXT
    }

    public final Cq handle;

    private final Events events;
    private final ArrayDeque<Completion> entries = new ArrayDeque<>();
    private Armed armed = Armed.NO;
    private int capacity;
    private boolean overrun;

    /** What to do when an entry leaves, for the few that have something. */
    private final IdentityHashMap<Completion, Runnable> onLeaving = new IdentityHashMap<>(0);

    public CompletionQueue(int number, int cqe, Events events) {
        this.handle = new Cq(number, cqe);
        this.events = events;
        this.capacity = cqe;
    }

    /** Returns false if the completion was lost to an overrun. */
    public boolean add(Completion completion, boolean solicited) {
        if (!overrun && entries.size() == capacity) {
            overrun = true;
            events.raise(EventType.CQ_ERR, handle);
        }
        if (overrun) {

            return false;
        }
        entries.add(completion);
        events.noteCompletion();
        if (armed == Armed.NEXT || (armed == Armed.SOLICITED && solicited)) {
            armed = Armed.NO;
            events.notifyCompletion(handle);
        }
        return true;
    }

    public void clearOverrun() {
        overrun = false;
    }

    /** Runs the action when this entry is polled or removed. */
    public void whenGone(Completion entry, Runnable action) {
        onLeaving.put(entry, action);
    }

    public void removeAllOf(int qpNum) {
        for (int left = entries.size(); left > 0; left--) {
            if (entries.element().qpNum() == qpNum) {
                next();
            } else {
                entries.add(entries.remove());
            }
        }
    }

    private Completion next() {
        Completion entry = entries.remove();
        Runnable action = onLeaving.isEmpty() ? null : onLeaving.remove(entry);
        if (action != null) {
            action.run();
        }
        return entry;
    }

    /** A request for solicited completions does not narrow one for any completion that is still waiting. */
    public void arm(boolean solicitedOnly) {
        armed = solicitedOnly && armed != Armed.NEXT ? Armed.SOLICITED : Armed.NEXT;
    }

    public boolean isArmed() {
        return armed != Armed.NO;
    }

    /** The handle goes on showing the size at creation. */
    public void resize(int cqe) throws VerbsException {
        Limits.requireRange("cqe", cqe, Math.max(1, entries.size()), Limits.CQE);
        capacity = cqe;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    public List<Completion> take(int max) {
        int count = Math.min(max, entries.size());
        if (count <= 1) {
            return count == 0 ? List.of() : List.of(next());
        }
        List<Completion> taken = new ArrayList<>(count);
        while (taken.size() < count) {
            taken.add(next());
        }
        return Collections.unmodifiableList(taken);
    }
}
