package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Chunk;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.Memory;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.Span;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a sound request does to memory and to the responder's receive queue. */
final class Execution {
    private Execution() {}

    static DeviceState carryOut(
            Context context, DeviceState world, int responder, Message message, List<Rule> reasons) {
        Request request = message.request();
        DeviceState advanced = world.qp(responder).type().isDatagram()
                ? world
                : world.changeLink(responder, link -> link.withRecvPsn(message.psn() + message.packets()));
        if (request.fetches()) {
            return fetch(context, advanced, responder, message);
        }
        List<Chunk> payload = Seq.map(message.payload(), chunk -> chunk.by(dataLaw(request)));
        if (request.isWrite()) {
            DeviceState written = advanced.with(advanced.memory().scatter(request.remoteSpans(), payload));
            return request.takesReceive() ? receive(context, written, responder, message, reasons) : written;
        }
        QueuePair qp = world.qp(responder);
        List<Chunk> data = qp.type().isDatagram() ? Seq.concat(routingHeader(context, message), payload) : payload;
        DeviceState filled = advanced.with(
                advanced.memory().scatter(Span.of(world.receives(qp).get(0).sgList()), data));
        return receive(context, filled, responder, message, reasons);
    }

    /** {@code LOCAL_INV} or {@code REG_MR}. */
    static DeviceState carryOutLocally(Context context, DeviceState world, SendWr wr) {
        SendWr.Registration registration = wr.reg();
        return wr.opcode() == WrOpcode.REG_MR && registration != null
                ? world.with(world.shared()
                        .with(
                                registration.mr(),
                                new Shared.FastRegion(registration.key(), registration.access(), true)))
                : invalidate(context, world, wr);
    }

    private static DeviceState invalidate(Context context, DeviceState world, SendWr wr) {
        return Keys.fastRegion(context, world, wr.invalidateRkey())
                .map(mr -> world.with(
                        world.shared().with(mr, new Shared.FastRegion(wr.invalidateRkey(), Set.of(), false))))
                .orElse(world);
    }

    private static RuleId dataLaw(Request request) {
        if (request.wr().has(SendFlag.INLINE)) {
            return RuleId.DATA_INLINE;
        }
        if (request.wr().has(SendFlag.FENCE)) {
            return RuleId.DATA_FENCE;
        }
        return request.isWrite() ? RuleId.DATA_WRITE : RuleId.DATA_SEND;
    }

    private static DeviceState receive(
            Context context, DeviceState world, int responder, Message message, List<Rule> reasons) {
        QueuePair qp = world.qp(responder);
        Request request = message.request();
        SendWr wr = request.wr();
        boolean invalidates = wr.opcode() == WrOpcode.SEND_WITH_INV
                && Keys.fastRegion(context, world, wr.invalidateRkey()).isPresent();

        AhAttr av = message.route().av();
        ExpectedCompletion.Detail detail = new ExpectedCompletion.Detail(
                request.isWrite() ? WcOpcode.RECV_RDMA_WITH_IMM : WcOpcode.RECV,
                InFlight.receivedLength(qp, request),
                invalidates ? WcFlag.WITH_INV : request.hasImmediate() ? WcFlag.WITH_IMM : null,
                invalidates ? wr.invalidateRkey() : wr.immData(),
                qp.type().isDatagram()
                        ? new ExpectedCompletion.Source(
                                world.qp(message.from()).handle().qpNum(), av != null && av.grh() != null)
                        : null,
                wr.has(SendFlag.SOLICITED));
        List<Rule> rules = new ArrayList<>(reasons);
        if (qp.init().srq() != null) {
            rules.add(context.rule(RuleId.SRQ_SHARED));
        }
        if (qp.control().is(Control.Flag.REUSED)) {
            rules.add(context.rule(RuleId.RESET_REUSABLE));
        }
        rules.add(context.rule(RuleId.OPS_RECV_PROCESSED));
        ExpectedCompletion due = new ExpectedCompletion(
                world.receives(qp).get(0).wrId(), List.of(WcStatus.SUCCESS), detail, rules, 1, false, null);
        return Completions.add(
                Completions.takeReceive(invalidates ? invalidate(context, world, wr) : world, responder),
                responder,
                Side.RECV,
                due);
    }

    private static DeviceState fetch(Context context, DeviceState world, int responder, Message message) {
        Request request = message.request();
        RuleId law = request.isAtomic() ? RuleId.DATA_ATOMIC : RuleId.DATA_READ;
        List<Chunk> before = Seq.map(world.memory().gather(request.remoteSpans()), chunk -> chunk.by(law));
        Memory memory = world.memory();
        if (request.isAtomic()) {
            Chunk after = Chunk.join(before)
                    .map(word -> Chunk.of(applyAtomic(request, word), law))
                    .orElse(Chunk.undefined(Long.BYTES));
            memory = memory.scatter(request.remoteSpans(), List.of(after));
        }
        DeviceState done = DuplicateFetches.remember(world.with(memory), responder, message, before);
        return answer(context, done, responder, message, before);
    }

    /** Puts what a read or an atomic has fetched into the requester's buffer, if it gets there. */
    static DeviceState answer(Context context, DeviceState world, int responder, Message message, List<Chunk> fetched) {
        QueuePair requester = world.qp(message.from());
        Request request = message.request();
        if (message.doubtful() || !LostAnswers.reach(requester, world.qp(responder))) {
            return world;
        }
        if (!LocalFaults.hasBadLkey(context, world, requester, request)) {
            return world.with(world.memory().scatter(request.localSpans(), fetched));
        }
        // rxe's copy_data checks each entry as it comes to it, and has filled those before a bad one by then.
        return world.forgetting(Span.of(request.wr().sgList().stream()
                .filter(sge -> Keys.grantsLocal(context, world, requester.pd(), List.of(sge), true))
                .toList()));
    }

    private static byte[] applyAtomic(Request request, byte[] word) {
        ByteBuffer buffer = ByteBuffer.wrap(word).order(ByteOrder.nativeOrder());
        long value = buffer.getLong(0);
        SendWr.Remote operands = request.remote();
        if (request.opcode() == WrOpcode.ATOMIC_FETCH_AND_ADD) {
            return buffer.putLong(0, value + operands.compareAdd()).array();
        }
        return value == operands.compareAdd()
                ? buffer.putLong(0, operands.swap()).array()
                : word;
    }

    /** Only the addresses are certain: routers and drivers fill in the rest. */
    private static List<Chunk> routingHeader(Context context, Message message) {
        AhAttr av = message.route().av();
        AhAttr.Grh grh = av == null ? null : av.grh();
        Port.GidEntry source =
                grh == null ? null : context.device().port().gids().get(grh.sgidIndex());
        if (grh == null || source == null) {
            return List.of(Chunk.undefined(InFlight.GRH_BYTES));
        }
        boolean ipv4 = source.type() == Port.GidType.ROCE_V2 && source.gid().isIpv4();
        byte[] addresses = ipv4
                ? ByteBuffer.allocate(8)
                        .putInt((int) source.gid().low())
                        .putInt((int) grh.dgid().low())
                        .array()
                : ByteBuffer.allocate(32)
                        .put(source.gid().bytes())
                        .put(grh.dgid().bytes())
                        .array();
        return List.of(Chunk.undefined(InFlight.GRH_BYTES - addresses.length), Chunk.of(addresses, RuleId.UD_GRH));
    }
}
