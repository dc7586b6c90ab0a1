package io.qpkit.softroce.internal.transport;

import io.qpkit.softroce.internal.driver.Quirk;
import io.qpkit.softroce.internal.packet.Service;
import io.qpkit.softroce.internal.resource.Limits;
import io.qpkit.softroce.internal.resource.Regions;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Send requests from their post to their completion. Positions count up for ever; the ring grows as it is used. */
final class SendQueue {
    private static final SendWqe[] NO_SLOTS = {};

    private final QueuePair qp;
    private final boolean signalAll;
    private final SendCheck check;
    private SendWqe[] ring = NO_SLOTS;
    private long head;
    private long tail;

    /** The position of the oldest slot in use, where only a poll frees slots. */
    private long unpolled;

    SendQueue(QueuePair qp, boolean signalAll) {
        this.qp = qp;
        this.signalAll = signalAll;
        this.check = new SendCheck(qp);
    }

    long head() {
        return head;
    }

    long tail() {
        return tail;
    }

    int size() {
        return (int) (tail - head);
    }

    SendWqe at(long position) {
        return ring[(int) position & (ring.length - 1)];
    }

    SendWqe oldest() {
        return at(head);
    }

    /** Refuses what {@link #post} would, with {@code ahead} others posted first. */
    @Nullable
    WcStatus check(SendWr wr, int ahead) throws VerbsException {
        if (qp.driver.has(Quirk.FULL_QUEUE_IS_REPORTED_FIRST)) {
            requireRoom(ahead);
        }
        WcStatus error = check.check(wr);
        if (!runsAtPost(wr)) {
            requireRoom(ahead);
        }
        return error;
    }

    private void requireRoom(int ahead) throws VerbsException {
        int most = qp.capacityFor(qp.handle.cap().maxSendWr());
        if (tail - (qp.driver.has(Quirk.POLLING_FREES_SLOTS) ? unpolled : head) + ahead >= most) {
            throw new VerbsException(Errno.ENOMEM, "the send queue is full at " + most);
        }
    }

    private boolean runsAtPost(SendWr wr) {
        if (!SendWqe.isLocal(wr.opcode()) || !qp.driver.has(Quirk.LOCAL_REQUESTS_RUN_AT_POST)) {
            return false;
        }
        return wr.opcode() == WrOpcode.REG_MR
                || (!wr.has(SendFlag.FENCE)
                        && LongStream.range(head, tail)
                                .mapToObj(this::at)
                                .allMatch(wqe -> wqe.done || !SendWqe.isLocal(wqe.wr.opcode())));
    }

    /** Registers or invalidates. Returns false if the request names no region that allows it. */
    boolean runLocal(SendWr wr) {
        Regions regions = qp.engine.regions;
        return wr.opcode() == WrOpcode.REG_MR
                ? regions.register(qp.pd, Objects.requireNonNull(wr.reg()))
                : regions.invalidate(qp.pd, wr.invalidateRkey());
    }

    void post(SendWr wr) throws VerbsException {
        WcStatus error = check(wr, 0);
        boolean done = runsAtPost(wr);
        if (done) {
            if (!runLocal(wr)) {
                throw Limits.invalid(wr.opcode() + " names no region that allows it");
            }
            if (!wr.has(SendFlag.SIGNALED)) {
                return;
            }
            requireRoom(0);
        }
        if (size() == ring.length) {
            grow();
        }
        SendWqe wqe = at(tail);
        wqe.inline = check.isInline(wr);
        if (wqe.inline) {
            copyInline(wr, wqe);
        }
        wqe.wr = wr;
        wqe.error = error;
        wqe.done = done;
        wqe.length = SendWqe.isAtomic(wr.opcode()) ? Long.BYTES : SendCheck.length(wr);
        wqe.route = qp.service == Service.UD && error == null
                ? check.addressHandle(wr).route()
                : Route.NONE;
        wqe.signaled = signalAll || wr.has(SendFlag.SIGNALED);
        tail++;
    }

    private void copyInline(SendWr wr, SendWqe wqe) throws VerbsException {
        if (wqe.inlineData.capacity() == 0) {
            wqe.inlineData = ByteBuffer.allocate(qp.handle.cap().maxInlineData());
        }
        if (!qp.engine.regions.gatherInline(wr.sgList(), wqe.inlineData)) {
            throw Limits.invalid("the inline data lies in no memory that the device knows");
        }
    }

    private void grow() {
        SendWqe[] larger = new SendWqe[Math.max(2, ring.length * 2)];
        for (long position = head; position < head + larger.length; position++) {
            larger[(int) position & (larger.length - 1)] = position < tail ? at(position) : new SendWqe();
        }
        ring = larger;
    }

    /** Retires the oldest request. Only a success can go unreported. */
    void complete(WcStatus status) {
        SendWqe wqe = at(head++);
        long wrId = wqe.wr.wrId();
        int qpNum = qp.handle.qpNum();
        if (status != WcStatus.SUCCESS) {
            report(Completion.failed(wrId, status, qpNum));
        } else if (wqe.signaled) {
            report(new Completion(
                    wrId, status, qpNum, wqe.completionOpcode(), (int) wqe.length, flags(wqe.wr.opcode()), 0, 0));
        }
    }

    private Set<WcFlag> flags(WrOpcode opcode) {
        boolean immediate = opcode == WrOpcode.SEND_WITH_IMM || opcode == WrOpcode.RDMA_WRITE_WITH_IMM;
        return immediate && qp.driver.has(Quirk.LOOSE_COMPLETION_FLAGS) ? Set.of(WcFlag.WITH_IMM) : Set.of();
    }

    private void report(Completion completion) {
        if (!qp.sendCq.add(completion, false)) {
            if (!qp.driver.has(Quirk.CQ_SURVIVES_OVERRUN)) {
                qp.engine.failSoon(qp);
            }
        } else if (qp.driver.has(Quirk.POLLING_FREES_SLOTS)) {
            long freed = head;
            qp.sendCq.whenGone(completion, () -> unpolled = Math.max(unpolled, freed));
        }
    }

    void flush() {
        while (head < tail) {
            complete(WcStatus.WR_FLUSH_ERR);
        }
    }

    void discard() {
        head = tail;
        unpolled = tail;
    }
}
