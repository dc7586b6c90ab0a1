package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.TextBlock;
import io.qpkit.internal.kit.trace.TraceFinding.Kind;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.trace.Entry;
import io.qpkit.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Reports a program that uses a QP again after a reset without first polling its CQ empty. The model says which completions
 * were stale. On a driver that removes them none is, and only the tracer's counts show that some were due.
 */
final class StaleCompletions {
    private static final class Reset {
        final Place place;
        final TracedQp qp;

        /** Completions that would have come, and that have not been polled. */
        int due;

        boolean polledInUse;

        Reset(Place place, TracedQp qp, int due) {
            this.place = place;
            this.qp = qp;
            this.due = due;
        }
    }

    private final TracedProcess process;
    private final Rule rule;

    /** By the ids of the CQ and the QP, since the CQ was last found empty. */
    private final Map<Integer, Map<Integer, Reset>> resets = new HashMap<>();

    StaleCompletions(TracedProcess process) {
        this.process = process;
        this.rule = process.reporter.rules().rule(RuleId.RESET_UNPOLLED_COMPLETIONS);
    }

    /** A receive that nothing has taken has no completion, unless an error has flushed it. */
    void onReset(TracedQp qp, Entry.QpModified reset) {
        Entry.QpCreated made = qp.created;
        if (made != null) {
            int receives = qp.isInError() && made.srq() == 0 ? reset.recvsDue() : 0;
            boolean shared = made.sendCq() == made.recvCq();
            add(made.sendCq(), qp, reset.sendsDue() + (shared ? receives : 0));
            if (!shared) {
                add(made.recvCq(), qp, receives);
            }
        }
    }

    void onCompletion(TracedQp qp, Entry.Completed wc, List<RuleHit> hits) {
        boolean stale = !hits.isEmpty()
                && hits.stream()
                        .anyMatch(hit -> hit.rule().equals(rule)
                                && Outcome.KEPT.outcome().equals(hit.outcome()));
        Reset reset = resets.getOrDefault(wc.cq(), Map.of()).get(qp.id);
        if (reset != null) {
            reset.polledInUse |= qp.isInUse();
            reset.due -= !stale ? 0 : qp.isInUse() ? reset.due : 1;
        }
        if (stale && qp.isInUse() && process.canMatch(qp)) {
            report(
                    Kind.MISUSE,
                    process.place,
                    "stale completion wr_id=0x" + Long.toHexString(wc.wrId()) + " polled after " + qp
                            + " was put to use again",
                    "it is from before "
                            + (qp.reset == null
                                    ? "the destroy of an earlier QP with this number"
                                    : "the reset at " + qp.reset)
                            + "; no request since then accounts for it");
        }
    }

    void onEmpty(int cq) {
        Objects.requireNonNullElse(resets.remove(cq), Map.<Integer, Reset>of())
                .values()
                .forEach(reset -> close(cq, reset, reset.qp.isInUse()));
    }

    /** At its destroy, or the end of the trace. */
    void finish(TracedQp qp) {
        if (qp.created != null) {
            remove(qp.created.sendCq(), qp);
            remove(qp.created.recvCq(), qp);
        }
    }

    private void add(int cq, TracedQp qp, int due) {
        int all = due + remove(cq, qp);
        if (all > 0 && cq != 0) {
            resets.computeIfAbsent(cq, unused -> new HashMap<>()).put(qp.id, new Reset(process.place, qp, all));
        }
    }

    /** Gives how many completions are still due, and unreported. */
    private int remove(int cq, TracedQp qp) {
        Reset earlier = resets.containsKey(cq) ? resets.get(cq).remove(qp.id) : null;
        if (earlier == null) {
            return 0;
        }
        close(cq, earlier, false);
        return earlier.polledInUse ? 0 : Math.max(0, earlier.due);
    }

    private void close(int cq, Reset reset, boolean polledNow) {
        if (reset.due > 0 && (reset.polledInUse || polledNow) && !process.unmatchedCqs.contains(cq)) {
            report(
                    Kind.UNPORTABLE,
                    reset.place,
                    reset.qp + " was reset and used again before its CQ was polled empty",
                    "the completions of " + reset.due
                            + " of its requests had not been polled; those that had come are stale on drivers that keep them");
        }
    }

    private void report(Kind kind, Place place, String title, String cause) {
        Reporter reporter = process.reporter;
        reporter.findings()
                .add(
                        kind,
                        rule,
                        place,
                        () -> title,
                        block -> reporter.drivers()
                                .describe(rule, block.field("cause", cause).field("", TextBlock.cite(rule)))
                                .field("mend", reporter.advice().mend(rule)));
    }
}
