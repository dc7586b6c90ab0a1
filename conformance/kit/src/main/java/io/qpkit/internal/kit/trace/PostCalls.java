package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.Problem;
import io.qpkit.internal.explain.ValueChecks;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RefusalReason;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.trace.Entry;
import io.qpkit.internal.trace.Work;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges posts, and enters them in the ledgers. */
final class PostCalls {
    /** Over all the QPs of a process. */
    static final int MOST_OUTSTANDING = 300_000;

    /** For a QP whose creation was not seen. */
    private static final QpCap AMPLE =
            new QpCap(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);
    /** More than any device takes. */
    static final int MOST_SGES = 1024;

    private final TracedProcess process;
    private final Counsel counsel;
    private int postsSinceCount;

    PostCalls(TracedProcess process) {
        this.process = process;
        this.counsel = process.counsel;
    }

    static Ledger ledger(TracedQp qp) {
        if (qp.ledger == null) {
            Entry.QpCreated made = qp.created;
            boolean followed = made != null
                    && made.postsSeen()
                    && made.plain()
                    && qp.device.followsTheRules()
                    && (qp.type == QpType.RC || qp.type == QpType.UC || qp.type == QpType.UD);
            qp.ledger = new Ledger(made != null && made.sqSigAll(), !followed);
        }
        return qp.ledger;
    }

    static @Nullable Access accessNeeded(Work work) {
        return work.knownOpcode()
                .map(opcode -> switch (opcode) {
                    case RDMA_WRITE, RDMA_WRITE_WITH_IMM -> Access.REMOTE_WRITE;
                    case RDMA_READ -> Access.REMOTE_READ;
                    case ATOMIC_CMP_AND_SWP, ATOMIC_FETCH_AND_ADD -> Access.REMOTE_ATOMIC;
                    default -> null;
                })
                .orElse(null);
    }

    void onPost(TracedQp qp, Entry.Posted post) {
        // Another thread's modify may not have been recorded yet.
        ledger(qp)
                .post(
                        post,
                        post.state() == qp.state ? problems(qp, qp.state, post.work()) : List.of(),
                        process.thread,
                        process.place);
        Access access = accessNeeded(post.work());
        if (access != null && qp.end != null) {
            qp.end.needs |= access.bit();
        }
        if (qp.end != null) {
            qp.end.lengths.onPost(post.work(), process.hasEveryPostOf(qp));
        }
        if (++postsSinceCount == MOST_OUTSTANDING / 4) {
            postsSinceCount = 0;
            boundLedgers();
        }
    }

    void onRefusal(TracedQp qp, Entry.PostRefused refused) {
        Work work = refused.work();
        ledger(qp).undo(work.isReceive(), refused.undone());
        List<Problem> problems = problems(qp, refused.state(), work);
        Supplier<String> subject = () -> qp + ", " + work;
        if (problems.isEmpty() && refused.refusal().equals(Errno.ENOMEM)) {
            counsel.refused(
                    verb(work),
                    Errno.ENOMEM,
                    RuleId.POST_QUEUE_FULL,
                    process.place,
                    subject,
                    () -> "the queue is full"
                            + (qp.created == null
                                    ? ""
                                    : "; it holds "
                                            + (work.isReceive()
                                                    ? qp.created.granted().maxRecvWr()
                                                    : qp.created.granted().maxSendWr())));
        } else {
            counsel.refused(
                    verb(work),
                    refused.refusal(),
                    problems.isEmpty() ? faults(qp, work) : problems,
                    false,
                    process.place,
                    subject);
        }
    }

    /** Before the QP changes state: no refusal or completion can now clear its doubtful posts. */
    void settle(TracedQp qp) {
        if (qp.ledger == null) {
            return;
        }
        for (Ledger.Doubt doubt : qp.ledger.doubts) {
            Supplier<String> title = () -> verb(doubt.work()) + " " + qp + ", " + doubt.work() + ": accepted";
            if (qp.movedUnseen) {
                counsel.findings()
                        .unknown(
                                doubt.place(),
                                title.get(),
                                "it looks wrong (" + doubt.problem().cause()
                                        + "), but the trace lacks some of the QP's calls");
            } else {
                counsel.accepted(doubt.problem(), doubt.place(), title);
            }
        }
        qp.ledger.doubts.clear();
    }

    private static String verb(Work work) {
        return work.isReceive() ? "ibv_post_recv" : "ibv_post_send";
    }

    private List<Problem> problems(TracedQp qp, @Nullable QpState state, Work work) {
        ValueChecks checks = qp.device.checks(1);
        if (checks == null || qp.type == null || state == null) {
            return List.of();
        }
        QpCap cap = qp.created == null ? AMPLE : qp.created.granted();
        return counsel.problems(
                work.isReceive()
                        ? checks.calls()
                                .postRecv(
                                        qp.type,
                                        state,
                                        cap,
                                        qp.created != null && qp.created.srq() != 0,
                                        new RecvWr(work.wrId(), sgList(work)))
                        : checks.calls().postSend(qp.type, state, cap, sendWr(work)));
    }

    /** Those for which the model lets a driver refuse a send, and that the request alone shows. */
    private List<Problem> faults(TracedQp qp, Work work) {
        QpType type = qp.type;
        ValueChecks checks = qp.device.checks(1);
        if (checks == null || type == null || work.knownOpcode().isEmpty()) {
            return List.of();
        }
        return checks.calls().faultsAtPost(type, qp.end == null ? QpAttr.EMPTY : qp.end.attr, sendWr(work)).stream()
                .map(rule -> counsel.problem(
                        new RefusalReason(rule, "the QP cannot carry out this request", Outcome.REFUSED.outcome())))
                .toList();
    }

    private static SendWr sendWr(Work work) {
        return SendWr.of(work.wrId(), work.knownOpcode().orElse(WrOpcode.SEND), sgList(work))
                .withFlags(work.has(SendFlag.INLINE) ? Set.of(SendFlag.INLINE) : Set.of())
                .withRemote(new SendWr.Remote(work.remoteAddr(), work.rkey()));
    }

    /** As many entries and bytes as the request had. Inline data from the extended calls has no list. */
    private static List<Sge> sgList(Work work) {
        int count = Math.max(work.length() == 0 ? 0 : 1, Math.min(MOST_SGES, work.sges()));
        List<Sge> list = new ArrayList<>(Collections.nCopies(count, new Sge(0, 0, 0)));
        if (count > 0) {
            list.set(0, new Sge(0, (int) Math.min(work.length(), Integer.MAX_VALUE), 0));
        }
        return list;
    }

    private void boundLedgers() {
        List<Ledger> ledgers = process.qps.values().stream()
                .map(qp -> qp.ledger)
                .filter(Objects::nonNull)
                .toList();
        if (ledgers.stream().mapToLong(Ledger::size).sum() > MOST_OUTSTANDING) {
            ledgers.forEach(Ledger::loseSight);
            process.unknown(
                    "which request each completion is for",
                    "more than " + MOST_OUTSTANDING + " requests were outstanding");
        }
    }
}
