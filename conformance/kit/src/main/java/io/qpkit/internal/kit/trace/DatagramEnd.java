package io.qpkit.internal.kit.trace;

import io.qpkit.internal.trace.Entry;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.QpField;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One UD QP over its whole life. It outlives its trace, to be compared with what was sent to it. */
final class DatagramEnd {
    private static final int MOST_QKEYS = 8;
    private static final long STILL = Long.MAX_VALUE;

    final TracedQp qp;
    final Place place;
    final long bornNs;
    /** Zero if its trace has neither its destroy nor an exit. */
    long goneNs;

    Entry.@Nullable PortSeen port;
    /** Negative before the first receive. */
    long longestReceive = -1;

    final boolean receivesKnown;

    /** Each Q_Key that it has had, with the line that last replaced it. */
    private final Map<Integer, Long> qkeys = new LinkedHashMap<>(2);

    private boolean lostTrack;

    DatagramEnd(TracedQp qp, TracedProcess process) {
        this.qp = qp;
        this.place = process.place;
        this.bornNs = process.ns;
        // The lengths of an SRQ's receives are not recorded.
        this.receivesKnown = process.hasEveryPostOf(qp) && qp.created != null && qp.created.srq() == 0;
    }

    /** Says whether it replaced a Q_Key. */
    boolean apply(Entry.QpModified modify, Place at) {
        if (modify.mask().has(Attr.PORT)) {
            Entry.PortSeen next = qp.device.port((int) modify.attr().get(QpField.PORT_NUM));
            lostTrack |= port != null && !port.equals(next);
            port = next;
        }
        int qkey = (int) modify.attr().get(QpField.QKEY);
        if (!modify.mask().has(Attr.QKEY) || lostTrack || qkeys.getOrDefault(qkey, 0L) == STILL) {
            return false;
        }
        qkeys.replaceAll((unused, until) -> Math.min(until, at.line()));
        qkeys.put(qkey, STILL);
        lostTrack = qkeys.size() > MOST_QKEYS;
        return qkeys.size() > 1;
    }

    /** Whether the trace has its one port and all of its Q_Keys. */
    boolean isKnown() {
        return qp.isFullyKnown() && !lostTrack && port != null && !qkeys.isEmpty();
    }

    /** Those that a datagram may have met, however late it came. Only the lines of one trace are in a sure order. */
    Set<Integer> qkeysSince(Place post) {
        Map<Integer, Long> since = new LinkedHashMap<>(qkeys);
        since.values().removeIf(until -> post.file().equals(place.file()) && until < post.line());
        return since.keySet();
    }

    @Override
    public String toString() {
        return TracedQp.name(qp.type, qp.qpNum) + " (" + place + ")";
    }
}
