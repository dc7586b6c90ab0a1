package io.qpkit.model.internal.rules.memory;

import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Chunk;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.InFlight;
import io.qpkit.model.internal.state.LocalErrors;
import io.qpkit.model.internal.state.MemoryKeys;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Span;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WrOpcode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a request that is carried out writes. Each byte remembers its rule, which a reader then keeps or breaks. */
public final class DataRules {
    private DataRules() {}

    /** {@code data.send}: the payload fills the receive's entries in order, behind a datagram's GRH. */
    public static DeviceState send(DeviceState state, Message message, QueuePair responder) {
        List<Chunk> payload = payload(message, RuleId.DATA_SEND);
        List<Chunk> data = responder.type().isDatagram() ? Seq.concat(udGrh(state, message), payload) : payload;
        return state.with(
                state.memory().scatter(Span.of(state.receives(responder).get(0).sgList()), data));
    }

    /** {@code data.write}: the payload lands at the remote address. */
    public static DeviceState write(DeviceState state, Message message) {
        return state.with(state.memory().scatter(message.request().remoteSpans(), payload(message, RuleId.DATA_WRITE)));
    }

    /** {@code data.atomic-write}: the operand lands at the remote address, in host order. */
    public static DeviceState atomicWrite(DeviceState state, Request request) {
        byte[] word = ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.nativeOrder())
                .putLong(request.remote().swap())
                .array();
        return state.with(
                state.memory().scatter(request.remoteSpans(), List.of(Chunk.of(word, RuleId.DATA_ATOMIC_WRITE))));
    }

    /** {@code data.read}: the answer is what the remote address holds. */
    public static List<Chunk> read(DeviceState state, Request request) {
        return Seq.map(
                state.memory().gather(request.remoteSpans()),
                chunk -> chunk.by(request.isAtomic() ? RuleId.DATA_ATOMIC : RuleId.DATA_READ));
    }

    /** {@code data.atomic}: the remote word is added to, or swapped if it is equal. */
    public static DeviceState atomic(DeviceState state, Request request, List<Chunk> original) {
        SendWr.Remote operands = request.remote();
        Chunk after = Chunk.join(original)
                .map(word -> {
                    ByteBuffer buffer = ByteBuffer.wrap(word).order(ByteOrder.nativeOrder());
                    long value = buffer.getLong(0);
                    long swapped = value == operands.compareAdd() ? operands.swap() : value;
                    buffer.putLong(
                            0,
                            request.opcode() == WrOpcode.ATOMIC_FETCH_AND_ADD
                                    ? value + operands.compareAdd()
                                    : swapped);
                    return Chunk.of(word, RuleId.DATA_ATOMIC);
                })
                .orElse(Chunk.undefined(Long.BYTES));
        return state.with(state.memory().scatter(request.remoteSpans(), List.of(after)));
    }

    /** Puts what a read or an atomic has fetched into the requester's buffer, if it gets there. */
    public static DeviceState answer(DeviceState state, int responder, Message message, List<Chunk> fetched) {
        QueuePair requester = state.qp(message.from());
        Request request = message.request();
        if (message.doubtful() || !InFlight.answersReach(requester, state.qp(responder))) {
            return state;
        }
        // rxe's copy_data checks each entry as it comes to it, and has filled those before a bad one by then.
        return LocalErrors.hasBadLkey(state, requester, request)
                ? state.forgetting(
                        MemoryKeys.writable(state, requester.pd(), request.wr().sgList()))
                : state.with(state.memory().scatter(request.localSpans(), fetched));
    }

    /** {@code data.inline} */
    public static Rule inline(DeviceState state) {
        return state.rule(RuleId.DATA_INLINE);
    }

    /** {@code data.inline}: the post fixes the payload. Null if the device fetches it later. */
    public static @Nullable List<Chunk> inline(DeviceState state, QueuePair qp, Request request) {
        boolean inline = request.wr().has(SendFlag.INLINE);
        boolean racesWithRead = false;
        for (Send ahead : inline || !request.wr().has(SendFlag.FENCE) ? qp.sends() : List.<Send>of()) {
            racesWithRead |=
                    ahead.request().fetches() && Span.overlap(ahead.request().localSpans(), request.localSpans());
        }
        if (racesWithRead || (inline && request.length() > qp.handle().cap().maxInlineData())) {
            return List.of(Chunk.undefined(request.length()));
        }
        return inline ? state.memory().gather(request.localSpans()) : null;
    }

    /** {@code data.fence}: without the flag, a write or an atomic may overtake a read of the same bytes. */
    public static List<Send> fence(List<Send> ahead, Request request) {
        Predicate<Send> overtaken = send -> send.request().opcode() == WrOpcode.RDMA_READ
                && Span.overlap(send.request().remoteSpans(), request.remoteSpans());
        return !request.wr().has(SendFlag.FENCE)
                        && (request.isWrite() || request.isAtomic())
                        && ahead.stream().anyMatch(overtaken)
                ? Seq.map(ahead, send -> overtaken.test(send) ? send.with(Send.Mark.OVERTAKEN) : send)
                : ahead;
    }

    private static List<Chunk> payload(Message message, RuleId plain) {
        SendWr wr = message.request().wr();
        RuleId rule = wr.has(SendFlag.INLINE) ? RuleId.DATA_INLINE : wr.has(SendFlag.FENCE) ? RuleId.DATA_FENCE : plain;
        return Seq.map(message.payload(), chunk -> chunk.by(rule));
    }

    /** {@code ud.grh}: only the addresses are certain. Routers and drivers fill in the rest. */
    private static List<Chunk> udGrh(DeviceState state, Message message) {
        AhAttr av = message.route().av();
        AhAttr.Grh grh = av == null ? null : av.grh();
        Port.GidEntry source = grh == null ? null : state.device().port().gids().get(grh.sgidIndex());
        if (grh == null || source == null || state.device().port().linkLayer() == Port.LinkLayer.UNSPECIFIED) {
            return List.of(Chunk.undefined(GRH_BYTES));
        }
        byte[] addresses = source.type() == Port.GidType.ROCE_V2 && source.gid().isIpv4()
                ? ByteBuffer.allocate(8)
                        .putInt((int) source.gid().low())
                        .putInt((int) grh.dgid().low())
                        .array()
                : ByteBuffer.allocate(32)
                        .put(source.gid().bytes())
                        .put(grh.dgid().bytes())
                        .array();
        return List.of(Chunk.undefined(GRH_BYTES - addresses.length), Chunk.of(addresses, RuleId.UD_GRH));
    }
}
