package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.Term;
import io.qpkit.internal.kit.trace.TraceFinding.Kind;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.trace.Entry;
import io.qpkit.internal.trace.Work;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WcStatus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges completions and async events. */
final class Completions {
    private static final List<WcStatus> STATUSES = List.of(WcStatus.values());
    private static final Set<String> QP_FAULTS =
            Set.of("IBV_EVENT_QP_FATAL", "IBV_EVENT_QP_REQ_ERR", "IBV_EVENT_QP_ACCESS_ERR");

    private record Flush(Failures.Failure failure, long ns) {}

    private final TracedProcess process;
    private final Leftovers leftovers;
    private final Failures failures;
    /** By QP: a flush that came before its cause, which another CQ, an event or another thread's modify may yet show. */
    private final Map<Integer, Flush> unexplained = new HashMap<>();
    /** The QPs that have matched a completion while their CQ may have held older ones. */
    private final Set<Integer> oneBehind = new HashSet<>();

    Completions(TracedProcess process, Leftovers leftovers, Failures failures) {
        this.process = process;
        this.leftovers = leftovers;
        this.failures = failures;
    }

    void onCompletion(Entry.Completed wc) {
        TracedQp qp = process.qps.get(wc.qp());
        WcStatus status = wc.status() >= 0 && wc.status() < STATUSES.size() ? STATUSES.get(wc.status()) : null;
        if (qp == null) {
            if (wc.qpNum() == 0) {
                leftovers.abandon(wc.cq());
            }
            if (!wc.succeeded() && status != WcStatus.WR_FLUSH_ERR) {
                failures.add(failure(wc, null, null));
            }
            return;
        }
        boolean mayBeOld = leftovers.onCompletion(qp, wc.cq());
        Ledger.Match match = match(qp, wc, mayBeOld);
        boolean isOld = mayBeOld && (match == null || match.work() == null);
        if (wc.succeeded()) {
            // Work that got done in a state that does none shows that the state was another.
            qp.movedUnseen |= !mayBeOld
                    && (qp.state == QpState.RESET
                            || qp.state == QpState.INIT
                            || (qp.state == QpState.RTR && !wc.isReceive()));
        } else if (status != WcStatus.WR_FLUSH_ERR) {
            Work work = match != null && match.certain() ? match.work() : null;
            failures.add(failure(wc, qp, work));
            if (qp.type == QpType.RC && qp.end != null && work != null && status != null) {
                qp.end.lengths.onFailure(work, status);
            }
            if (!isOld) {
                faulted(qp, failures.name(wc.status()));
            }
            if (qp.end != null) {
                qp.end.ranOutOfRetries |= status == WcStatus.RETRY_EXC_ERR;
            }
        } else if (!mayBeOld && qp.state != QpState.ERR && qp.fault == null) {
            qp.fault = process.place;
            unexplained.put(qp.id, new Flush(failure(wc, qp, null), process.ns));
        }
    }

    void onEvent(Entry.EventRead event) {
        List<Term> terms = process.counsel.glossary().events();
        if (event.type() < 0 || event.type() >= terms.size()) {
            return;
        }
        Term term = terms.get(event.type());
        TracedQp qp = process.qps.get(event.id());
        if (qp != null && QP_FAULTS.contains(term.name())) {
            faulted(qp, term.name());
        }
        boolean ofPort = event.port() != 0;
        boolean failed = !ofPort && (term.name().endsWith("_ERR") || term.name().endsWith("_FATAL"));
        if (failed || ofPort) {
            process.counsel
                    .findings()
                    .add(
                            failed ? Kind.FAILED : Kind.NOTE,
                            term.name(),
                            process.place,
                            () -> term.name() + (ofPort ? " on port " + event.port() : qp == null ? "" : " on " + qp),
                            sheet -> sheet.field("means", term.means())
                                    .field("leaves", term.leaves())
                                    .fields("check", term.check()));
        }
    }

    /** Another thread may poll the flush before the modify that caused it has returned. */
    void onMovedToErr(TracedQp qp, long beganNs) {
        Flush flush = unexplained.get(qp.id);
        if (flush != null && beganNs <= flush.ns()) {
            unexplained.remove(qp.id);
        }
    }

    /** At a reset, a destroy or the end of the trace. */
    void settle(TracedQp qp) {
        Flush flush = unexplained.remove(qp.id);
        if (flush != null && qp.movedUnseen) {
            process.counsel
                    .findings()
                    .unknown(
                            flush.failure().place(),
                            "why the requests of " + qp + " were flushed",
                            "the QP entered ERR through no traced call, as it does when rdma_cm disconnects it in the kernel");
        } else if (flush != null) {
            failures.add(flush.failure());
            End end = flush.failure().end();
            if (end != null) {
                end.flushedUnexplained = true;
            }
        }
        Ledger ledger = qp.ledger;
        if (ledger != null
                && qp.created != null
                && leftovers.follows(qp.created.sendCq())
                && leftovers.follows(qp.created.recvCq())) {
            ledger.breaches()
                    .forEach(breach -> process.counsel.breach(
                            process.counsel.laws().rule(breach.law()),
                            breach.expected(),
                            breach.place(),
                            () -> "completion " + breach.completion() + " of " + qp));
        }
        qp.ledger = null;
        oneBehind.remove(qp.id);
    }

    private void faulted(TracedQp qp, String name) {
        unexplained.remove(qp.id);
        qp.fault = qp.fault == null ? process.place : qp.fault;
        if (qp.end != null && qp.end.failure == null) {
            qp.end.failure = name + " at " + process.place;
        }
    }

    private Ledger.@Nullable Match match(TracedQp qp, Entry.Completed wc, boolean mayBeOld) {
        Entry.QpCreated made = qp.created;
        Ledger ledger = PostCalls.ledger(qp);
        if (made == null) {
            return null;
        }
        boolean ofSend = wc.succeeded() ? !wc.isReceive() : wc.cq() == made.sendCq();
        boolean ofReceive = wc.succeeded() ? wc.isReceive() : wc.cq() == made.recvCq();
        if (made.srq() != 0 && ofReceive) {
            if (ofSend) {
                ledger.loseSight();
            }
            return null;
        }
        if (wc.succeeded() ? wc.cq() != (ofSend ? made.sendCq() : made.recvCq()) : !ofSend && !ofReceive) {
            ledger.hold(RuleId.COMPLETION_OWN_CQ, "the completion in the CQ of its queue", wc, process.place);
            ledger.doubtMatches();
            return null;
        }
        if (mayBeOld) {
            ledger.doubtMatches();
        }
        Ledger.Match match = ledger.complete(wc, ofSend, ofReceive, process.thread, process.place);
        if (match != null && match.work() != null && mayBeOld) {
            oneBehind.add(qp.id);
        } else if (match != null && match.work() == null) {
            if (mayBeOld || oneBehind.contains(qp.id)) {
                leftovers.onStale(qp, wc);
            } else {
                ledger.hold(RuleId.COMPLETION_POSTED, "none: no outstanding request has that wr_id", wc, process.place);
            }
        }
        return match;
    }

    private Failures.Failure failure(Entry.Completed wc, @Nullable TracedQp qp, @Nullable Work work) {
        String subject = qp != null
                ? qp.toString()
                : wc.qpNum() == 0 ? "a QP that the CQ does not name" : TracedQp.name(null, wc.qpNum());
        return new Failures.Failure(
                wc,
                subject,
                qp == null ? null : qp.end,
                work,
                process.regions,
                qp == null || qp.created == null ? 0 : qp.created.pd(),
                process.place,
                process.ns);
    }
}
