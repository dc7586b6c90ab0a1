package io.qpkit.internal.kit.trace;

import io.qpkit.internal.trace.Entry;
import io.qpkit.internal.trace.Work;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Gathers for {@link Datagrams} what the UD QPs of one process send, and what they can receive. */
final class DatagramCalls {
    private record Kept(Datagrams.Send send, long position) {}

    private static final class Live {
        final DatagramEnd end;
        /** The sends that were the first of their kind, since a refusal may yet take one back. */
        final Deque<Kept> kept = new ArrayDeque<>(0);

        long recorded;
        int poster;
        boolean severalPosters;

        Live(DatagramEnd end) {
            this.end = end;
        }
    }

    private final TracedProcess process;
    private final Datagrams datagrams;
    private final Map<Integer, Live> live = new HashMap<>();
    private int qkeyChanges;
    /** From then on it may have a handle from ibv_create_ah_from_wc, which not every libibverbs lets the tracer see. */
    private boolean hasReceived;

    DatagramCalls(TracedProcess process, Datagrams datagrams) {
        this.process = process;
        this.datagrams = datagrams;
    }

    void onQp(TracedQp qp) {
        if (qp.type == QpType.UD) {
            DatagramEnd end = new DatagramEnd(qp, process);
            if (datagrams.add(end)) {
                live.put(qp.id, new Live(end));
            }
        }
    }

    void onModify(Entry.QpModified modify) {
        Live qp = live.get(modify.qp());
        if (qp != null && qp.end.apply(modify, process.place)) {
            qkeyChanges++;
        }
    }

    void onPost(Entry.Posted post) {
        Live qp = live.get(post.qp());
        if (qp == null) {
            return;
        }
        Work work = post.work();
        if (work.isReceive()) {
            qp.end.onReceive(work);
            return;
        }
        qp.recorded++;
        qp.severalPosters |= qp.poster != 0 && qp.poster != process.thread;
        qp.poster = process.thread;
        WrOpcode opcode = work.knownOpcode().orElse(null);
        if (!hasReceived
                && process.hasEveryPostOf(qp.end.qp)
                && post.state() == QpState.RTS
                && (opcode == WrOpcode.SEND || opcode == WrOpcode.SEND_WITH_IMM)) {
            Datagrams.Send send =
                    new Datagrams.Send(qp.end, work.remoteQpn(), work.remoteQkey(), work.length(), qkeyChanges);
            if (datagrams.add(send, new Datagrams.First(work.toString(), process.place, process.ns))) {
                qp.kept.add(new Kept(send, qp.recorded));
            }
        }
    }

    void undo(int id, boolean receive, int count) {
        Live qp = live.get(id);
        if (qp == null) {
            return;
        }
        if (receive) {
            qp.end.receivesKnown = false;
            return;
        }
        qp.recorded -= count;
        while (!qp.kept.isEmpty() && (qp.severalPosters || qp.kept.getLast().position() > qp.recorded)) {
            datagrams.remove(qp.kept.removeLast().send());
        }
    }

    void onCompletion(Entry.Completed wc) {
        if (wc.isReceive() && !hasReceived) {
            TracedQp qp = process.qps.get(wc.qp());
            hasReceived = qp == null || (qp.type != QpType.RC && qp.type != QpType.UC);
        }
    }

    void onDestroy(int id) {
        Live qp = live.remove(id);
        if (qp != null) {
            qp.end.goneNs = process.ns;
        }
    }

    void onExit() {
        live.values().forEach(qp -> qp.end.goneNs = process.ns);
    }
}
