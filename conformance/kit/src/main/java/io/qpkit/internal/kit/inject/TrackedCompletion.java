package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Completion;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A completion with its request. Neither is known for a receive of an SRQ, or for a request from before a reset. */
public record TrackedCompletion(
        TrackedQp qp,
        Completion wc,
        TrackedQp.@Nullable Posted<SendWr> send,
        TrackedQp.@Nullable Posted<RecvWr> receive) {
    public boolean is(WcStatus status) {
        return wc.status() == status;
    }

    boolean isFlushed() {
        return is(WcStatus.WR_FLUSH_ERR);
    }

    /** Whether it reports an error of its own. */
    public boolean isError() {
        return !is(WcStatus.SUCCESS) && !isFlushed();
    }

    public boolean succeeded(WcOpcode opcode) {
        return is(WcStatus.SUCCESS) && wc.opcode() == opcode;
    }

    boolean isUnsignaledSend() {
        return send != null && !qp.signals(send.wr());
    }

    TrackedCompletion withWrId(long value) {
        return with(new Completion(
                value, wc.status(), wc.qpNum(), wc.opcode(), wc.byteLen(), wc.flags(), wc.immData(), wc.srcQp()));
    }

    public TrackedCompletion withStatus(WcStatus value) {
        return with(Completion.failed(wc.wrId(), value, wc.qpNum()));
    }

    TrackedCompletion withOpcode(WcOpcode value) {
        return with(new Completion(
                wc.wrId(), wc.status(), wc.qpNum(), value, wc.byteLen(), wc.flags(), wc.immData(), wc.srcQp()));
    }

    TrackedCompletion withByteLen(int value) {
        return with(new Completion(
                wc.wrId(), wc.status(), wc.qpNum(), wc.opcode(), value, wc.flags(), wc.immData(), wc.srcQp()));
    }

    TrackedCompletion withFlags(Set<WcFlag> value) {
        return with(new Completion(
                wc.wrId(), wc.status(), wc.qpNum(), wc.opcode(), wc.byteLen(), value, wc.immData(), wc.srcQp()));
    }

    TrackedCompletion withSrcQp(int value) {
        return with(new Completion(
                wc.wrId(), wc.status(), wc.qpNum(), wc.opcode(), wc.byteLen(), wc.flags(), wc.immData(), value));
    }

    public TrackedCompletion with(Completion value) {
        return new TrackedCompletion(qp, value, send, receive);
    }
}
