package io.qpkit.internal.kit.awkward;

import io.qpkit.internal.kit.inject.InterceptingDevice;
import io.qpkit.internal.kit.inject.Interceptors;
import io.qpkit.internal.kit.inject.TrackedCompletion;
import io.qpkit.internal.kit.inject.TrackedQp;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Mw;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Other ways for a request to end. Each guesses from outside what the engine did, which holds only for the suite's cases. */
final class Endings {
    private static final int BATCH = 64;
    /** A soak must not grow by them. */
    private static final int REMEMBERED_SENDS = 1024;

    private Endings() {}

    /** A local fault flushes the send ahead of it, if no time has passed between their posts. */
    @SuppressWarnings("ReferenceEquality")
    static Device flushingEarlierSends(Device device) {
        return new InterceptingDevice(device) {
            private final Deque<SendWr> closeBehind = new ArrayDeque<>();
            private long lastPostNs = -1;

            @Override
            protected void send(TrackedQp qp, SendWr wr) throws VerbsException {
                if (nowNs() == lastPostNs) {
                    closeBehind.add(wr);
                    if (closeBehind.size() > REMEMBERED_SENDS) {
                        closeBehind.remove();
                    }
                }
                super.send(qp, wr);
                lastPostNs = nowNs();
            }

            @Override
            protected List<TrackedCompletion> poll(Cq cq, int max) throws VerbsException {
                Eager.finish(inner);
                List<TrackedCompletion> batch = new ArrayList<>(super.poll(cq, Math.max(max, BATCH)));
                for (int i = 1; i < batch.size(); i++) {
                    TrackedCompletion ahead = batch.get(i - 1);
                    TrackedCompletion own = batch.get(i);
                    if (own.is(WcStatus.LOC_PROT_ERR)
                            && ahead.is(WcStatus.SUCCESS)
                            && follows(own, ahead)
                            && closeBehind.stream()
                                    .anyMatch(wr -> wr == own.send().wr())) {
                        batch.set(i - 1, ahead.withStatus(WcStatus.WR_FLUSH_ERR));
                    }
                }
                return batch;
            }
        };
    }

    /** A duplicate read of a region that is gone gets no answer. Only after that refusal does the responder stay up. */
    static Device droppingRevokedReads(Device device) {
        return new InterceptingDevice(device) {
            @Override
            protected List<TrackedCompletion> poll(Cq cq, int max) throws VerbsException {
                List<TrackedCompletion> batch = new ArrayList<>();
                for (TrackedCompletion polled : super.poll(cq, max)) {
                    boolean revoked = polled.is(WcStatus.REM_ACCESS_ERR)
                            && isA(WrOpcode.RDMA_READ, polled)
                            && tracked(peerOf(polled.qp())).state() == QpState.RTS;
                    batch.add(revoked ? polled.withStatus(WcStatus.RETRY_EXC_ERR) : polled);
                }
                return batch;
            }
        };
    }

    /** A SEND_WITH_INV of a key that is no fast region's is acknowledged, and only its responder fails. */
    static Device acknowledgingBadInvalidations(Device device) {
        return new InterceptingDevice(device) {
            private boolean hasFastRegions;

            @Override
            public Mr allocMr(Pd pd, ByteBuffer memory) throws VerbsException {
                hasFastRegions = true;
                return inner.allocMr(pd, memory);
            }

            @Override
            public Mw allocMw(Pd pd, Mw.Type type) throws VerbsException {
                hasFastRegions = true;
                return inner.allocMw(pd, type);
            }

            @Override
            public Pd allocPd() throws VerbsException {
                hasFastRegions = false;
                return inner.allocPd();
            }

            @Override
            protected void send(TrackedQp qp, SendWr wr) throws VerbsException {
                if (wr.opcode() != WrOpcode.SEND_WITH_INV || hasFastRegions || qp.state() != QpState.RTS) {
                    super.send(qp, wr);
                    return;
                }
                TrackedQp peer = tracked(peerOf(qp));
                Cq cq = peer.init().recvCq();
                Eager.finish(inner);
                poll(cq, BATCH).forEach(polled -> backlog(cq).add(polled.wc()));
                super.send(qp, Interceptors.as(WrOpcode.SEND, wr));
                Eager.finish(inner);
                for (TrackedCompletion polled : poll(cq, 1)) {
                    backlog(cq).add(polled.withStatus(WcStatus.REM_INV_REQ_ERR).wc());
                    peer.moveTo(QpState.ERR);
                }
            }
        };
    }

    /** A SEND_WITH_INV of a bad key gets no NAK. */
    static UnaryOperator<Device> ignoringBadInvalidations() {
        return Interceptors.completions(
                polled -> polled.is(WcStatus.REM_ACCESS_ERR) && isA(WrOpcode.SEND_WITH_INV, polled),
                polled -> polled.withStatus(WcStatus.RETRY_EXC_ERR));
    }

    /** Deregistering a region stops the QP through which a read of it has just been posted. */
    static Device stoppingAtDeregistration(Device device) {
        Map<Integer, TrackedQp> readThrough = new ConcurrentHashMap<>();
        Device noting = new InterceptingDevice(device) {
            @Override
            protected void send(TrackedQp qp, SendWr wr) throws VerbsException {
                super.send(qp, wr);
                if (wr.opcode() == WrOpcode.RDMA_READ && qp.type() == QpType.RC && qp.state() == QpState.RTS) {
                    readThrough.put(wr.remote().rkey(), tracked(peerOf(qp)));
                }
            }
        };
        return new ForwardingDevice(noting) {
            @Override
            public List<Completion> pollCq(Cq cq, int max) throws VerbsException {
                readThrough.clear();
                return inner.pollCq(cq, max);
            }

            @Override
            public void destroy(Handle handle) throws VerbsException {
                if (handle instanceof Mr mr && readThrough.containsKey(mr.rkey())) {
                    readThrough.get(mr.rkey()).moveTo(QpState.ERR);
                }
                readThrough.clear();
                inner.destroy(handle);
            }
        };
    }

    private static int peerOf(TrackedQp qp) {
        return (int) qp.asSet().get(QpField.DEST_QP_NUM);
    }

    private static boolean isA(WrOpcode opcode, TrackedCompletion polled) {
        return polled.send() != null && polled.send().wr().opcode() == opcode;
    }

    private static boolean follows(TrackedCompletion later, TrackedCompletion earlier) {
        return later.qp() == earlier.qp()
                && later.send() != null
                && earlier.send() != null
                && later.send().index() == earlier.send().index() + 1;
    }
}
