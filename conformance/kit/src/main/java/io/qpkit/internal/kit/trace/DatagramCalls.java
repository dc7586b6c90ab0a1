package io.qpkit.internal.kit.trace;

import io.qpkit.internal.trace.Entry;
import io.qpkit.internal.trace.Work;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Gathers for {@link Datagrams} what the UD QPs of one process send, and what they can receive. */
final class DatagramCalls {

    private final TracedProcess process;
    private final Datagrams datagrams;
    private final Map<Integer, DatagramEnd> live = new HashMap<>();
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
                live.put(qp.id, end);
            }
        }
    }

    void onModify(Entry.QpModified modify) {
        DatagramEnd end = live.get(modify.qp());
        if (end != null && end.apply(modify, process.place)) {
            qkeyChanges++;
        }
    }

    void onPost(Entry.Posted post, Place place, long ns) {
        DatagramEnd end = live.get(post.qp());
        Work work = post.work();
        WrOpcode opcode = work.knownOpcode().orElse(null);
        if (end != null && work.isReceive()) {
            end.longestReceive = Math.max(end.longestReceive, work.length());
        } else if (end != null
                && !hasReceived
                && process.hasEveryPostOf(end.qp)
                && post.state() == QpState.RTS
                && (opcode == WrOpcode.SEND || opcode == WrOpcode.SEND_WITH_IMM)) {
            Datagrams.Send send =
                    new Datagrams.Send(end, work.remoteQpn(), work.remoteQkey(), work.length(), qkeyChanges);
            datagrams.add(send, new Datagrams.First(work, place, ns));
        }
    }

    void onCompletion(Entry.Completed wc) {
        if (wc.isReceive() && !hasReceived) {
            TracedQp qp = process.qps.get(wc.qp());
            hasReceived = qp == null || (qp.type != QpType.RC && qp.type != QpType.UC);
        }
    }

    void onDestroy(int id) {
        Optional.ofNullable(live.remove(id)).ifPresent(end -> end.goneNs = process.ns);
    }

    void onExit() {
        live.values().forEach(end -> end.goneNs = process.ns);
    }
}
