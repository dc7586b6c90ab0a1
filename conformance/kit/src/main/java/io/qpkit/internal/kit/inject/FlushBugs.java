package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** Entering ERR and SQE. */
final class FlushBugs {
    private FlushBugs() {}

    static List<SeededBug> all() {
        return List.of(
                new SeededBug(
                        "unsignaled-flush-dropped",
                        "An unsignaled send that is outstanding on entering ERR has no completion.",
                        "flush.send.unsignaled",
                        Interceptors.losing(
                                polled -> polled.isFlushed() && polled.isUnsignaledSend() && !isLateSend(polled))),
                new SeededBug(
                        "recv-flushes-reordered",
                        "Two flushed receives change places.",
                        "flush.recv.in-order",
                        Interceptors.swapping((first, second) ->
                                areFlushed(first, second) && first.receive() != null && second.receive() != null)),
                // After the ipath fix for completions that its send DMA queue put out of order.
                new SeededBug(
                        "send-flushes-reordered",
                        "Two flushed sends change places.",
                        "flush.send.in-order",
                        Interceptors.swapping((first, second) ->
                                areFlushed(first, second) && first.send() != null && second.send() != null)),
                new SeededBug(
                        "faulting-send-completes-twice",
                        "A send that fails is flushed as well.",
                        "flush.exactly-once",
                        Interceptors.replacing(
                                polled -> polled.isError() && polled.send() != null,
                                polled -> List.of(polled, polled.withStatus(WcStatus.WR_FLUSH_ERR)))),
                // After "RDMA/siw: Always report immediate post SQ errors".
                new SeededBug(
                        "unsignaled-fault-silent",
                        "An unsignaled send that meets a local error has no completion.",
                        "fault.rc.send-lkey fault.unreliable.send-lkey flush.fault.own-status",
                        Interceptors.losing(polled -> polled.is(WcStatus.LOC_PROT_ERR) && polled.isUnsignaledSend())),
                // After rdma-core's "providers/irdma: Explicitly set QP modify attributes for reflush".
                new SeededBug(
                        "late-send-lost-after-fault",
                        "A send posted in ERR is flushed only if a modify put the QP there.",
                        "flush.send.posted-late",
                        Interceptors.losing(polled -> polled.send() != null
                                && polled.send().state() == QpState.ERR
                                && polled.qp().namedState() != QpState.ERR)),
                // After "RDMA/hns: Fix missing flush CQE for DWQE".
                new SeededBug(
                        "late-inline-send-lost",
                        "An inline send posted in ERR takes a fast path that does not flush it.",
                        "flush.send.posted-late",
                        Interceptors.losing(polled -> polled.send() != null
                                && polled.send().state() == QpState.ERR
                                && polled.send().wr().has(SendFlag.INLINE))),
                new SeededBug(
                        "post-races-with-err",
                        "A receive that is posted while another thread moves the QP to ERR is never flushed.",
                        "flush.recv.outstanding flush.recv.posted-late",
                        LosesRace::new),
                new SeededBug(
                        "second-late-recv-lost",
                        "Of the receives posted in ERR, only the first is flushed.",
                        "flush.recv.posted-late",
                        FlushesOneLateReceive::new),
                // After "RDMA/irdma: Flush iWARP QP if modified to ERR from RTR state".
                new SeededBug(
                        "no-flush-from-rtr",
                        "RTR -> ERR does not flush the receive queue.",
                        "flush.recv.outstanding",
                        SkipsFlushFromRtr::new),
                // After "RDMA/irdma: Do not generate SW completions for NOPs".
                new SeededBug(
                        "padding-flushed",
                        "The padding behind a fenced send is flushed too, as wr_id 0.",
                        "completion.posted",
                        Interceptors.replacing(
                                polled -> polled.isFlushed()
                                        && polled.send() != null
                                        && polled.send().wr().has(SendFlag.FENCE),
                                polled -> List.of(polled, polled.withWrId(0)))),
                new SeededBug(
                        "flush-without-qp-num",
                        "A flushed receive's completion has qp_num 0.",
                        "completion.own-cq",
                        Interceptors.completions(
                                polled -> polled.isFlushed() && polled.receive() != null,
                                polled -> polled.with(
                                        Completion.failed(polled.wc().wrId(), WcStatus.WR_FLUSH_ERR, 0)))));
    }

    private static boolean areFlushed(TrackedCompletion first, TrackedCompletion second) {
        return first.isFlushed() && second.isFlushed() && first.qp().equals(second.qp());
    }

    private static boolean isLateSend(TrackedCompletion polled) {
        return polled.send() != null
                && (polled.send().state() == QpState.ERR || polled.send().state() == QpState.SQE);
    }

    private static final class FlushesOneLateReceive extends InterceptingDevice {
        private final Set<TrackedQp> flushed = new HashSet<>();

        FlushesOneLateReceive(Device inner) {
            super(inner);
        }

        @Override
        protected void receive(TrackedQp qp, RecvWr wr) throws VerbsException {
            if (qp.state() != QpState.ERR) {
                flushed.remove(qp);
                super.receive(qp, wr);
            } else if (qp.init().srq() != null || flushed.add(qp)) {
                super.receive(qp, wr);
            }
        }

        @Override
        protected void destroy(TrackedQp qp) throws VerbsException {
            super.destroy(qp);
            flushed.remove(qp);
        }
    }

    /** Holds the window open for long enough that another thread runs into it. */
    private static final class LosesRace extends ForwardingDevice {
        private static final long WINDOW_NS = 1_000_000;
        private static final long POST_NS = 50_000;

        private final Set<Qp> flushing = ConcurrentHashMap.newKeySet();

        LosesRace(Device inner) {
            super(inner);
        }

        @Override
        public void modifyQp(Qp qp, QpAttr attr, AttrMask mask) throws VerbsException {
            inner.modifyQp(qp, attr, mask);
            if (mask.has(Attr.STATE) && attr.state().equals(Optional.of(QpState.ERR))) {
                flushing.add(qp);
                LockSupport.parkNanos(WINDOW_NS);
                flushing.remove(qp);
            }
        }

        @Override
        public void postRecv(Qp qp, List<RecvWr> chain) throws VerbsException {
            LockSupport.parkNanos(POST_NS);
            if (!flushing.contains(qp)) {
                inner.postRecv(qp, chain);
            }
        }
    }

    private static final class SkipsFlushFromRtr extends InterceptingDevice {
        private final Set<TrackedQp> fromRtr = new HashSet<>();

        SkipsFlushFromRtr(Device inner) {
            super(inner);
        }

        @Override
        protected void modify(Modify modify) throws VerbsException {
            super.modify(modify);
            if (modify.from() == QpState.RTR && modify.to() == QpState.ERR) {
                fromRtr.add(modify.qp());
            } else if (modify.to() != QpState.ERR) {
                fromRtr.remove(modify.qp());
            }
        }

        @Override
        protected List<TrackedCompletion> poll(Cq cq, int max) throws VerbsException {
            return super.poll(cq, max).stream()
                    .filter(polled -> !(polled.isFlushed()
                            && fromRtr.contains(polled.qp())
                            && polled.receive() != null
                            && polled.receive().state() != QpState.ERR))
                    .toList();
        }

        @Override
        protected void destroy(TrackedQp qp) throws VerbsException {
            super.destroy(qp);
            fromRtr.remove(qp);
        }
    }
}
