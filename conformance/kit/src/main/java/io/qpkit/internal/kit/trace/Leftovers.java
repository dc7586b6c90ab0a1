package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.Sheet;
import io.qpkit.internal.kit.trace.TraceFinding.Kind;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.trace.Entry;
import io.qpkit.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a reset or a destroy may have left in each CQ, until a poll finds that empty. */
final class Leftovers {
    private static final int MOST_IN_A_CQ = 100_000;

    private static final class Leftover {
        final Place since;
        /** Null for one that was destroyed; a new QP may have its number. */
        final @Nullable TracedQp qp;
        /** Completions that would have come, and that had not been polled. */
        int due;

        boolean polledInUse;
        boolean reported;

        Leftover(Place since, @Nullable TracedQp qp, int due) {
            this.since = since;
            this.qp = qp;
            this.due = due;
        }
    }

    private final TracedProcess process;
    private final Rule rule;
    /** By CQ and QP number, for the CQs whose every poll is seen with the QP's number. */
    private final Map<Integer, Map<Integer, Leftover>> byCq = new HashMap<>();

    Leftovers(TracedProcess process) {
        this.process = process;
        this.rule = process.counsel.laws().rule(RuleId.RESET_UNPOLLED_COMPLETIONS);
    }

    void follow(int cq) {
        byCq.put(cq, new HashMap<>(0));
    }

    void abandon(int cq) {
        byCq.remove(cq);
    }

    boolean follows(int cq) {
        return byCq.containsKey(cq);
    }

    /** A receive that nothing has taken has no completion, unless an error has flushed it. */
    void onReset(TracedQp qp, Entry.QpModified reset) {
        Entry.QpCreated made = qp.created;
        if (made != null) {
            int receives = qp.isInError() && made.srq() == 0 ? reset.recvsDue() : 0;
            boolean shared = made.sendCq() == made.recvCq();
            add(made.sendCq(), qp.qpNum, new Leftover(process.place, qp, reset.sendsDue() + (shared ? receives : 0)));
            if (!shared) {
                add(made.recvCq(), qp.qpNum, new Leftover(process.place, qp, receives));
            }
        }
    }

    void onDestroy(TracedQp qp) {
        if (qp.created != null
                && (qp.ledger != null || find(qp.created.sendCq(), qp.qpNum) != null || qp.created.srq() != 0)) {
            add(qp.created.sendCq(), qp.qpNum, new Leftover(process.place, null, 0));
            add(qp.created.recvCq(), qp.qpNum, new Leftover(process.place, null, 0));
        }
    }

    /** Whether the completion may be from before a reset. */
    boolean onCompletion(TracedQp qp, int cq) {
        Leftover left = find(cq, qp.qpNum);
        if (left != null) {
            left.polledInUse |= qp.isInUse();
        }
        return left != null;
    }

    /** For a completion that is from before a reset, since no later request accounts for it. */
    void onStale(TracedQp qp, Entry.Completed wc) {
        Leftover left = find(wc.cq(), qp.qpNum);
        if (left != null) {
            left.due--;
            left.reported |= qp.isInUse();
        }
        if (qp.isInUse()) {
            String before = left == null
                    ? "the reset"
                    : (left.qp == null ? "the destroy of an earlier QP with this number" : "the reset") + " at "
                            + left.since;
            report(
                    Kind.MISUSE,
                    process.place,
                    "stale completion wr_id=0x" + Long.toHexString(wc.wrId()) + " polled after " + qp
                            + " was put to use again",
                    "it is from before " + before + "; no request since then accounts for it");
        }
    }

    void onEmpty(int cq) {
        Map<Integer, Leftover> leftovers = byCq.getOrDefault(cq, new HashMap<>());
        leftovers.values().forEach(left -> close(left, left.qp != null && left.qp.isInUse()));
        leftovers.clear();
    }

    void onCqDestroyed(int cq) {
        byCq.getOrDefault(cq, Map.of()).values().forEach(left -> close(left, false));
        abandon(cq);
    }

    void finish() {
        List.copyOf(byCq.keySet()).forEach(this::onCqDestroyed);
    }

    private @Nullable Leftover find(int cq, int qpNum) {
        return byCq.getOrDefault(cq, Map.of()).get(qpNum);
    }

    private void add(int cq, int qpNum, Leftover left) {
        Map<Integer, Leftover> leftovers = byCq.get(cq);
        Leftover earlier = leftovers == null ? null : leftovers.put(qpNum, left);
        if (earlier != null) {
            close(earlier, false);
            left.due += earlier.polledInUse || left.qp == null ? 0 : Math.max(0, earlier.due);
        }
        if (leftovers != null && leftovers.size() > MOST_IN_A_CQ) {
            abandon(cq);
        }
    }

    private void close(Leftover left, boolean polledNow) {
        if (left.due > 0 && !left.reported && (left.polledInUse || polledNow)) {
            report(
                    Kind.UNPORTABLE,
                    left.since,
                    left.qp + " was reset and used again before its CQ was polled empty",
                    "the completions of " + left.due
                            + " of its requests had not been polled; those that had come are stale on drivers that keep them");
        }
    }

    private void report(Kind kind, Place place, String title, String cause) {
        Counsel counsel = process.counsel;
        counsel.findings()
                .add(
                        kind,
                        rule,
                        place,
                        () -> title,
                        sheet -> counsel.drivers()
                                .describe(rule, sheet.field("cause", cause).field("", Sheet.cite(rule)))
                                .field("mend", counsel.advice().mend(rule)));
    }
}
