package io.qpkit.model.internal.rules;

import static io.qpkit.verbs.SendFlag.SIGNALED;
import static io.qpkit.verbs.WcFlag.GRH;
import static io.qpkit.verbs.WcStatus.SUCCESS;
import static io.qpkit.verbs.WcStatus.WR_FLUSH_ERR;
import static io.qpkit.verbs.WrOpcode.ATOMIC_FETCH_AND_ADD;
import static io.qpkit.verbs.WrOpcode.RDMA_READ;
import static io.qpkit.verbs.WrOpcode.RDMA_WRITE;
import static io.qpkit.verbs.WrOpcode.SEND;

import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.Set;

/** Work requests and completions. Unless a test says otherwise, a request is signaled and moves 4 bytes. */
abstract class Requests {
    /** The requester's region, which starts with "ping". All other bytes of both regions are dots. */
    protected static final long LOCAL = 0x10000;
    /** The responder's region: the target of RDMA and atomics, and the buffer of receives. */
    protected static final long REMOTE = 0x20000;

    protected static final int LOCAL_KEY = 0x100;
    protected static final int REMOTE_KEY = 0x200;
    protected static final int BAD_KEY = 0xbad00;

    protected static Sge local(int offset, int length) {
        return new Sge(LOCAL + offset, length, LOCAL_KEY);
    }

    protected static Sge remote(int offset, int length) {
        return new Sge(REMOTE + offset, length, REMOTE_KEY);
    }

    protected static SendWr request(long wrId, WrOpcode opcode, Sge... gather) {
        return SendWr.of(wrId, opcode, List.of(gather), SIGNALED).withRemote(new SendWr.Remote(REMOTE, REMOTE_KEY));
    }

    protected static SendWr send(long wrId) {
        return request(wrId, SEND, local(0, 4));
    }

    protected static SendWr write(long wrId) {
        return request(wrId, RDMA_WRITE, local(0, 4));
    }

    protected static SendWr read(long wrId) {
        return request(wrId, RDMA_READ, local(0, 4));
    }

    /** Adds 1 to the word at {@link #REMOTE}. */
    protected static SendWr increment(long wrId) {
        return request(wrId, ATOMIC_FETCH_AND_ADD, local(0, 8)).withRemote(new SendWr.Remote(REMOTE, REMOTE_KEY, 1, 0));
    }

    protected static SendWr unsignaled(SendWr wr) {
        return wr.withFlags(Set.of());
    }

    protected static SendWr flagged(SendFlag flag, SendWr wr) {
        return wr.withFlags(Set.of(SIGNALED, flag));
    }

    protected static SendWr badLkey(SendWr wr) {
        return wr.withSgList(List.of(new Sge(LOCAL, 4, BAD_KEY)));
    }

    protected static SendWr badRkey(SendWr wr) {
        return wr.withRemote(new SendWr.Remote(REMOTE, BAD_KEY));
    }

    /** Has room for 64 bytes. */
    protected static RecvWr recv(long wrId) {
        return recv(wrId, remote(0, 64));
    }

    protected static RecvWr recv(long wrId, Sge... scatter) {
        return new RecvWr(wrId, List.of(scatter));
    }

    protected static RecvWr badLkey(RecvWr wr) {
        return recv(wr.wrId(), new Sge(REMOTE, 64, BAD_KEY));
    }

    /** The poll fills in the QP number of this and of the completions below. */
    protected static Completion done(long wrId, WcOpcode opcode, int byteLen, WcFlag... flags) {
        return new Completion(wrId, SUCCESS, 0, opcode, byteLen, Set.of(flags), 0, 0);
    }

    protected static Completion sent(long wrId) {
        return done(wrId, WcOpcode.SEND, 0);
    }

    protected static Completion written(long wrId) {
        return done(wrId, WcOpcode.RDMA_WRITE, 0);
    }

    protected static Completion fetched(long wrId) {
        return done(wrId, WcOpcode.RDMA_READ, 4);
    }

    protected static Completion incremented(long wrId) {
        return done(wrId, WcOpcode.FETCH_ADD, 8);
    }

    protected static Completion received(long wrId) {
        return done(wrId, WcOpcode.RECV, 4);
    }

    protected static Completion received(long wrId, WcFlag flag, int immData) {
        return new Completion(wrId, SUCCESS, 0, WcOpcode.RECV, 4, Set.of(flag), immData, 0);
    }

    /** A datagram of 4 bytes, behind the 40 of its GRH. */
    protected static Completion receivedFrom(Qp source, long wrId) {
        return new Completion(wrId, SUCCESS, 0, WcOpcode.RECV, 44, Set.of(GRH), 0, source.qpNum());
    }

    protected static Completion failed(long wrId, WcStatus status) {
        return Completion.failed(wrId, status, 0);
    }

    protected static Completion flushed(long wrId) {
        return failed(wrId, WR_FLUSH_ERR);
    }
}
