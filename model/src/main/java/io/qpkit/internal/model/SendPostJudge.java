package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Chunk;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.Span;
import io.qpkit.model.internal.transport.Completions;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.LocalFaults;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether one send had to be accepted or refused, and where it then stands. */
record SendPostJudge(Context context, Qp handle, Request request) {
    private static final Set<QpType> WITH_DATA_PATH = Set.of(QpType.RC, QpType.UC, QpType.UD, QpType.GSI);

    Ruling judge(DeviceState world, @Nullable Errno refusal) {
        QueuePair qp = world.qp(handle);
        Optional<String> uncovered = uncovered(qp);
        if (uncovered.isPresent()) {
            return Ruling.beyond(world, uncovered.get());
        }
        Ruling ruling = admission(world, qp).judge(world, refusal);
        // A device that takes too much inline data may have copied it, or may have ignored the flag.
        if (refusal == null
                && isInline()
                && request.length() > handle.cap().maxInlineData()
                && LocalFaults.hasBadLkey(context, world, qp, request)) {
            return ruling.map(
                    each -> each.beyondTheRules("an inline send that is too long, and has a bad lkey, was accepted"));
        }
        return refusal != null ? ruling : ruling.branch(each -> enqueue(each, qp));
    }

    Admission admission(DeviceState world, QueuePair qp) {
        QpCap cap = handle.cap();
        boolean tooManySges = request.wr().sgList().size() > cap.maxSendSge();
        return new Admission(context.laws(), RuleId.OPS_POST_SEND_ACCEPTED)
                .latitude(
                        !context.allows(qp, Operation.POST_SEND),
                        RuleId.OPS_POST_SEND_TOO_EARLY,
                        "the QP is in " + qp.state())
                .mustRefuse(
                        tooManySges && !isInline(), RuleId.POST_TOO_MANY_SGES, "max_send_sge is " + cap.maxSendSge())
                // A provider that copies inline data has no need to count the entries.
                .mayRefuse(tooManySges, RuleId.POST_TOO_MANY_SGES)
                .latitude(
                        isInline() && request.length() > cap.maxInlineData(),
                        RuleId.POST_INLINE_TOO_LONG,
                        "max_inline_data is " + cap.maxInlineData())
                .latitude(
                        qp.sends().size() >= cap.maxSendWr(),
                        RuleId.POST_QUEUE_FULL,
                        "the queue holds " + cap.maxSendWr() + " requests")
                .latitude(
                        qp.sq().isFullUntilPolled(cap.maxSendWr()),
                        RuleId.POST_UNPOLLED_COMPLETIONS,
                        "completions fill the queue")
                .mayRefuse(LocalFaults.atPost(context, world, qp, request), qp.type());
    }

    private Optional<String> uncovered(QueuePair qp) {
        if (!WITH_DATA_PATH.contains(qp.type())) {
            return Optional.of("no rule covers the sends of " + qp.type());
        }
        if (qp.control().is(Control.Flag.UNSOUND)) {
            return Optional.of("a QP that accepted a value out of range, or an untrue state, takes part in traffic");
        }
        if (qp.type() != QpType.RC && (request.isLocal() || request.opcode() == WrOpcode.SEND_WITH_INV)) {
            return Optional.of("no rule covers " + request.opcode() + " on " + qp.type());
        }
        // Some providers write all 8 bytes to the first entry, whatever its length.
        if (request.isAtomic()
                && Span.first(request.wr().sgList(), Long.BYTES).stream()
                        .noneMatch(sge -> sge.length() == Long.BYTES)) {
            return Optional.of("an atomic's first entry is shorter than 8 bytes");
        }
        if (isInline() && (request.fetches() || request.isLocal())) {
            return Optional.of(request.opcode() + " is posted inline");
        }
        // rdmavt carries these out during the post, whatever is ahead of them.
        boolean overtakes = !request.wr().has(SendFlag.FENCE)
                && qp.sends().stream().anyMatch(send -> !send.request().isLocal());
        return request.isLocal() && (qp.state() != QpState.RTS || overtakes)
                ? Optional.of(request.opcode() + " is posted outside RTS, or unfenced behind other requests")
                : Optional.empty();
    }

    private List<DeviceState> enqueue(DeviceState world, QueuePair qp) {
        if (context.allows(qp, Operation.FLUSH_SEND)) {
            return List.of(Completions.add(
                    world,
                    qp.index(),
                    Side.SEND,
                    ExpectedCompletion.flushed(
                            request.wr().wrId(), List.of(context.rule(RuleId.FLUSH_SEND_POSTED_LATE)))));
        }
        Send send = new Send(
                request, qp.sq().slotsInUse() > 0 ? Set.of(Send.Mark.FOLLOWS) : Set.of(), captured(world, qp), null);
        if (!context.allows(qp, Operation.POST_SEND)) {
            return List.of(world.with(qp.withSends(Seq.append(qp.sends(), send.with(Send.Mark.STALLED)))), world);
        }
        return List.of(world.with(qp.withSends(Seq.append(Seq.map(qp.sends(), this::overtaken), send))));
    }

    /** The payload, if the post fixes it or leaves it to a race with a read ahead. */
    private @Nullable List<Chunk> captured(DeviceState world, QueuePair qp) {
        boolean races = (isInline() || !isFenced())
                && qp.sends().stream()
                        .anyMatch(ahead -> ahead.request().fetches()
                                && Span.overlap(ahead.request().localSpans(), request.localSpans()));
        if (races || (isInline() && request.length() > handle.cap().maxInlineData())) {
            return List.of(Chunk.undefined(request.length()));
        }
        return isInline() ? world.memory().gather(request.localSpans()) : null;
    }

    private Send overtaken(Send ahead) {
        boolean overtakes = !isFenced()
                && (request.isWrite() || request.isAtomic())
                && ahead.request().opcode() == WrOpcode.RDMA_READ
                && Span.overlap(ahead.request().remoteSpans(), request.remoteSpans());
        return overtakes ? ahead.with(Send.Mark.OVERTAKEN) : ahead;
    }

    private boolean isInline() {
        return request.wr().has(SendFlag.INLINE);
    }

    private boolean isFenced() {
        return request.wr().has(SendFlag.FENCE);
    }
}
