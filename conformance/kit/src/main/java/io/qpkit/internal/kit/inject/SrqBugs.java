package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.SrqAttr;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Shared receive queues. */
final class SrqBugs {
    private SrqBugs() {}

    static List<SeededBug> all() {
        return List.of(
                new SeededBug(
                        "srq-limit-one-late",
                        "SRQ_LIMIT_REACHED comes one message late.",
                        "srq.limit",
                        LimitOneLate::new),
                new SeededBug(
                        "srq-limit-stays-in-query",
                        "A query still reports an SRQ's limit after the event has disarmed it.",
                        "srq.query",
                        RemembersLimit::new),
                new SeededBug(
                        "srq-flushed-with-qp",
                        "A modify to ERR flushes the newest receive of the QP's SRQ.",
                        "srq.survives-qp",
                        FlushesSrq::new),
                new SeededBug(
                        "srq-qp-takes-receives",
                        "A receive posted to a QP with an SRQ is accepted, and lost.",
                        "srq.no-own-queue",
                        device -> new InterceptingDevice(device) {
                            @Override
                            protected void receive(TrackedQp qp, RecvWr wr) throws VerbsException {
                                if (qp.init().srq() == null) {
                                    super.receive(qp, wr);
                                }
                            }
                        }),
                // After "RDMA/bnxt_re: Return error for SRQ resize".
                new SeededBug(
                        "srq-resize-ignored",
                        "Growing an SRQ succeeds and does nothing.",
                        "srq.query srq.post.accepted",
                        device -> new ForwardingDevice(device) {
                            @Override
                            public void modifySrq(Srq srq, OptionalInt maxWr, OptionalInt srqLimit)
                                    throws VerbsException {
                                boolean grows = maxWr.orElse(0) > srq.maxWr()
                                        && maxWr.orElse(0) <= info().limit(Limit.MAX_SRQ_WR);
                                inner.modifySrq(srq, grows ? OptionalInt.empty() : maxWr, srqLimit);
                            }
                        }));
    }

    private static final class LimitOneLate extends ForwardingDevice {
        private final Set<Srq> lowered = ConcurrentHashMap.newKeySet();

        LimitOneLate(Device inner) {
            super(inner);
        }

        @Override
        public void modifySrq(Srq srq, OptionalInt maxWr, OptionalInt srqLimit) throws VerbsException {
            inner.modifySrq(srq, maxWr, srqLimit);
            if (srqLimit.orElse(0) > 1) {
                inner.modifySrq(srq, OptionalInt.empty(), OptionalInt.of(srqLimit.getAsInt() - 1));
                lowered.add(srq);
            } else if (srqLimit.isPresent()) {
                lowered.remove(srq);
            }
        }

        @Override
        public SrqAttr querySrq(Srq srq) throws VerbsException {
            SrqAttr attr = inner.querySrq(srq);
            return attr.srqLimit() > 0 && lowered.contains(srq)
                    ? new SrqAttr(attr.maxWr(), attr.maxSge(), attr.srqLimit() + 1)
                    : attr;
        }
    }

    private static final class RemembersLimit extends ForwardingDevice {
        private final Map<Handle, Integer> limits = new ConcurrentHashMap<>();

        RemembersLimit(Device inner) {
            super(inner);
        }

        @Override
        public void modifySrq(Srq srq, OptionalInt maxWr, OptionalInt srqLimit) throws VerbsException {
            inner.modifySrq(srq, maxWr, srqLimit);
            srqLimit.ifPresent(limit -> limits.put(srq, limit));
        }

        @Override
        public SrqAttr querySrq(Srq srq) throws VerbsException {
            SrqAttr attr = inner.querySrq(srq);
            return new SrqAttr(attr.maxWr(), attr.maxSge(), limits.getOrDefault(srq, 0));
        }

        @Override
        public void destroy(Handle handle) throws VerbsException {
            inner.destroy(handle);
            limits.remove(handle);
        }
    }

    private static final class FlushesSrq extends InterceptingDevice {
        private final Map<Srq, Long> newest = new ConcurrentHashMap<>();

        FlushesSrq(Device inner) {
            super(inner);
        }

        @Override
        public void postSrqRecv(Srq srq, List<RecvWr> chain) throws VerbsException {
            inner.postSrqRecv(srq, chain);
            chain.forEach(wr -> newest.put(srq, wr.wrId()));
        }

        @Override
        protected List<TrackedCompletion> poll(Cq cq, int max) throws VerbsException {
            List<TrackedCompletion> batch = super.poll(cq, max);
            batch.forEach(polled -> newest.values().remove(polled.wc().wrId()));
            return batch;
        }

        @Override
        protected void modify(Modify modify) throws VerbsException {
            super.modify(modify);
            QpInitAttr init = modify.qp().init();
            Long wrId = modify.names(QpState.ERR) && init.srq() != null ? newest.remove(init.srq()) : null;
            if (wrId != null) {
                backlog(init.recvCq())
                        .add(Completion.failed(
                                wrId,
                                WcStatus.WR_FLUSH_ERR,
                                modify.qp().handle().qpNum()));
            }
        }
    }
}
