package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Chunk;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Memory;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Span;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.InFlight;
import java.util.List;
import java.util.Locale;

/** Follows what the caller stores in registered memory, and judges what it reads there. */
final class MemoryJudge {
    private MemoryJudge() {}

    static Ruling write(DeviceState world, Observation.Bytes bytes) {
        List<Span> spans = List.of(new Span(bytes.addr(), bytes.content().length));
        DeviceState written =
                world.with(world.memory().scatter(spans, List.of(Chunk.of(bytes.content(), RuleId.DATA_UNTOUCHED))));
        for (QueuePair qp : world.qps()) {
            if (qp.sends().stream().anyMatch(send -> reads(send, spans))) {
                written = written.with(qp.withSends(Seq.map(
                        qp.sends(),
                        send -> reads(send, spans)
                                ? new Send(
                                        send.request(),
                                        send.marks(),
                                        List.of(Chunk.undefined(send.request().length())),
                                        null)
                                : send)));
            }
        }
        return Ruling.of(written);
    }

    static Ruling read(Context context, Labels labels, DeviceState world, Observation.MemoryRead read) {
        Memory steady = world.memory().forget(InFlight.bytesInMotion(context, world));
        DeviceState noted = world;
        int agreement = 0;
        for (Observation.Bytes bytes : read.spans()) {
            int offset = 0;
            for (Chunk chunk : steady.gather(List.of(new Span(bytes.addr(), bytes.content().length)))) {
                int at = chunk.mismatch(bytes.content(), offset);
                if (at >= 0) {
                    ObservedPart.Octet wrong = new ObservedPart.Octet(
                            bytes.addr() + offset + at,
                            Chunk.join(List.of(chunk.slice(at, at + 1))).orElseThrow()[0],
                            bytes.content()[offset + at]);
                    String expected = String.format(
                            Locale.ROOT,
                            "0x%02x at %s, not 0x%02x",
                            wrong.expected(),
                            labels.at(wrong.addr()),
                            wrong.found());
                    // A responder may acknowledge a write before the bytes have landed.
                    return new Ruling.Objection(
                            context.rule(chunk.origin()), expected, agreement + offset + at, true, wrong);
                }
                noted = noted.noting(context.laws().kept(chunk.origin()));
                offset += chunk.length();
            }
            agreement += offset;
        }
        return Ruling.of(noted);
    }

    /** Whether the send has yet to fetch its payload from the spans. */
    private static boolean reads(Send send, List<Span> spans) {
        return send.result() == null
                && send.captured() == null
                && !send.request().fetches()
                && Span.overlap(send.request().localSpans(), spans);
    }
}
