package io.qpkit.internal.kit.trace;

import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.explain.TextBlock;
import io.qpkit.internal.kit.trace.TraceFinding.Kind;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.trace.Entry;
import io.qpkit.internal.trace.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds the datagrams of all the traces against the QPs that they were sent to. Such a loss fails no call. */
final class Datagrams {
    static final int MOST = 50_000;

    /** Past this many with one QP number, none is looked for. */
    private static final int MOST_CANDIDATES = 64;

    /** Sends that agree in all of this fare alike. */
    record Send(DatagramEnd from, int remoteQpn, int remoteQkey, long length, int qkeyChanges) {}

    record First(Work work, Place place, long ns) {}

    private record Loss(RuleId ruleId, String subject, String cause, String mend) {}

    private final Reporter reporter;
    private final Map<Integer, List<DatagramEnd>> byNumber = new HashMap<>();
    private final Map<Send, First> sends = new LinkedHashMap<>();
    private int ends;
    private boolean endsLeftOut;

    Datagrams(Reporter reporter) {
        this.reporter = reporter;
    }

    /** Says whether there was room for it. */
    boolean add(DatagramEnd end) {
        if (ends == MOST) {
            endsLeftOut = true;
            reporter.findings().unknown(end.place, "whether datagrams arrive", "there are over " + MOST + " UD QPs");
            return false;
        }
        ends++;
        byNumber.computeIfAbsent(end.qp.qpNum, unused -> new ArrayList<>(1)).add(end);
        return true;
    }

    void add(Send send, First first) {
        if (sends.size() < MOST) {
            sends.putIfAbsent(send, first);
        } else if (!sends.containsKey(send)) {
            String why = "only the first " + MOST + " different ones are compared";
            reporter.findings().unknown(first.place(), "whether further datagrams arrive", why);
        }
    }

    void compare() {
        sends.forEach((send, first) -> {
            DatagramEnd to = receiverOf(send, first);
            if (to != null) {
                compareQkeys(send, first, to);
                compareLengths(send, first, to);
            }
        });
    }

    private @Nullable DatagramEnd receiverOf(Send send, First first) {
        List<DatagramEnd> named = byNumber.getOrDefault(send.remoteQpn(), List.of());
        if (endsLeftOut || send.from().qp.fedRefusedPosts || named.size() > MOST_CANDIDATES) {
            return null;
        }
        // One without a port may be the same QP in a child process.
        List<DatagramEnd> possible = named.stream()
                .filter(end -> {
                    Entry.PortSeen port = end.port;
                    return port == null || send.from().qp.device.sendsOnlyTo(port);
                })
                .toList();
        if (possible.size() != 1) {
            return null;
        }
        // Before and after, the number may be that of a QP that is not traced.
        DatagramEnd to = possible.get(0);
        return to.isKnown() && to.bornNs <= first.ns() && (to.goneNs == 0 || first.ns() <= to.goneNs) ? to : null;
    }

    private void compareQkeys(Send send, First first, DatagramEnd to) {
        DatagramEnd from = send.from();
        Set<Integer> accepted = to.qkeysSince(first.place());
        Set<Integer> own = from.qkeysSince(first.place());
        // With the high bit, some devices send the QP's own Q_Key and others the value as it is.
        boolean highBit = send.remoteQkey() < 0;
        if (accepted.contains(send.remoteQkey())
                || (highBit && !(from.isKnown() && Collections.disjoint(own, accepted)))) {
            return;
        }
        String cause = "the send has remote_qkey " + hex(Set.of(send.remoteQkey()))
                + (highBit ? ", whose high bit asks for the sender's own Q_Key, " + hex(own) + "," : "")
                + " and the receiver has Q_Key " + hex(accepted);
        report(
                send,
                first,
                to,
                new Loss(RuleId.UD_QKEY_MISMATCH, "has the wrong Q_Key", cause, "Send with the receiver's Q_Key."));
    }

    private void compareLengths(Send send, First first, DatagramEnd to) {
        long needed = send.length() + GRH_BYTES;
        if (to.receivesKnown && !to.qp.fedRefusedPosts && to.longestReceive >= 0 && to.longestReceive < needed) {
            String cause = "the datagram needs " + needed + " bytes, " + GRH_BYTES + " for the GRH and " + send.length()
                    + " for the message, and the longest receive that the receiver was given has " + to.longestReceive;
            String mend = "Post receives of at least " + needed + " bytes; the message starts at byte " + GRH_BYTES
                    + ", even if there is no GRH.";
            report(send, first, to, new Loss(RuleId.UD_GRH, "fits in no receive", cause, mend));
        }
    }

    private void report(Send send, First first, DatagramEnd to, Loss loss) {
        boolean certain = to.goneNs != 0;
        reporter.findings()
                .add(
                        certain ? Kind.MISMATCH : Kind.NOTE,
                        List.of(loss.ruleId(), first.place().file()),
                        first.place(),
                        () -> "a datagram of " + send.from().qp + ", " + first.work() + ", " + loss.subject(),
                        block -> {
                            block.field("receiver", to.toString())
                                    .field(certain ? "cause" : "warning", loss.cause())
                                    .field("", TextBlock.cite(reporter.rules().rule(loss.ruleId())))
                                    .field("mend", loss.mend());
                            if (!certain) {
                                block.field("unknown", "what the receiver did after its trace, which has no exit");
                            }
                        });
    }

    private static String hex(Set<Integer> qkeys) {
        return qkeys.stream().map(qkey -> "0x" + Integer.toHexString(qkey)).collect(Collectors.joining(" or "));
    }
}
