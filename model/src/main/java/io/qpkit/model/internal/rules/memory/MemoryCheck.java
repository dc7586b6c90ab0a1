package io.qpkit.model.internal.rules.memory;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.state.Chunk;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.InFlight;
import io.qpkit.model.internal.state.Memory;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Span;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Follows what the caller stores in registered memory, and judges what it reads there. */
public final class MemoryCheck {
    private final NavigableMap<Long, byte[]> read = new TreeMap<>();

    public MemoryCheck(Observation.MemoryRead observed) {
        observed.spans().forEach(bytes -> read.put(bytes.addr(), bytes.content()));
    }

    /** A send that has yet to fetch its payload may get the old bytes or the new. */
    public static DeviceState store(DeviceState state, List<Memory.Extent> stored) {
        List<Span> spans = Seq.map(stored, Memory.Extent::span);
        UnaryOperator<Send> racing = send -> send.result() == null
                        && send.captured() == null
                        && !send.request().fetches()
                        && Span.overlap(send.request().localSpans(), spans)
                ? new Send(
                        send.request(),
                        send.marks(),
                        List.of(Chunk.undefined(send.request().length())),
                        null)
                : send;
        return state.with(state.memory().with(stored))
                .withQps(Seq.map(state.qps(), qp -> qp.withSends(Seq.map(qp.sends(), racing))));
    }

    /** Wrong bytes become undefined, so that they are reported once. */
    public DeviceState judge(DeviceState state) {
        DeviceState judged = state;
        int agreement = 0;
        for (Memory.Extent extent :
                state.memory().forget(InFlight.bytesInMotion(state)).defined()) {
            long first = Objects.requireNonNullElse(read.floorKey(extent.addr()), extent.addr());
            for (Map.Entry<Long, byte[]> bytes :
                    read.subMap(first, extent.span().end()).entrySet()) {
                long from = Math.max(extent.addr(), bytes.getKey());
                long to = Math.min(extent.span().end(), bytes.getKey() + bytes.getValue().length);
                if (from < to) {
                    Memory.Extent part = extent.within(new Span(from, (int) (to - from)));
                    judged = compare(judged, part, bytes.getValue(), (int) (from - bytes.getKey()), agreement);
                    agreement += part.chunk().length();
                }
            }
        }
        return judged;
    }

    private static DeviceState compare(DeviceState state, Memory.Extent part, byte[] found, int offset, int agreement) {
        Chunk chunk = part.chunk();
        int at = chunk.mismatch(found, offset);
        return (at < 0 ? state : state.forgetting(List.of(part.span()))).check(untouched(chunk), at < 0, rule -> {
            ObservedPart.Octet wrong = new ObservedPart.Octet(
                    part.addr() + at,
                    Chunk.join(List.of(chunk.slice(at, at + 1))).orElseThrow()[0],
                    found[offset + at]);
            // A responder may acknowledge a write before the bytes have landed.
            return Violation.of(
                            rule,
                            () -> String.format(
                                    Locale.ROOT,
                                    "0x%02x at %s, not 0x%02x",
                                    wrong.expected(),
                                    state.context().labels().at(wrong.addr()),
                                    wrong.found()))
                    .at(wrong)
                    .agreeing(agreement + at)
                    .mendable(true);
        });
    }

    /** {@code data.untouched}: a byte that no request has written is as the caller left it. */
    private static RuleId untouched(Chunk chunk) {
        return Objects.requireNonNullElse(chunk.origin(), RuleId.DATA_UNTOUCHED);
    }
}
