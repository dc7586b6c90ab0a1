package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Device;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import java.util.List;

/** What a post accepts. */
final class PostBugs {
    private static final int INLINE_UNIT = 16;

    private PostBugs() {}

    static List<SeededBug> all() {
        return List.of(
                // After rdma-core's "libcxgb4: set *bad_wr in post_send/recv error paths".
                new SeededBug(
                        "bad-wr-is-head",
                        "When a chain of receives is refused, bad_wr is its first request.",
                        "post.chain.stops-at-bad-wr",
                        BlamesHead::new),
                new SeededBug(
                        "chain-goes-on",
                        "The sends behind a refused one are posted all the same.",
                        "post.chain.stops-at-bad-wr",
                        PostsTheRest::new),
                new SeededBug(
                        "recv-sge-off-by-one",
                        "A receive with one scatter entry too many is accepted without it.",
                        "post.too-many-sges",
                        Interceptors.receives((qp, wr) -> wr.sgList().size()
                                        == qp.handle().cap().maxRecvSge() + 1
                                ? new RecvWr(
                                        wr.wrId(),
                                        wr.sgList().subList(0, wr.sgList().size() - 1))
                                : wr)),
                // After "RDMA/irdma: Allow accurate reporting on QP max send/recv WR".
                new SeededBug(
                        "send-queue-one-short",
                        "A send queue holds one request fewer than max_send_wr.",
                        "ops.post-send.accepted",
                        Interceptors.sends((qp, wr) -> {
                            Interceptors.refuseIf(
                                    qp.sendsPosted == qp.sends.size()
                                            && qp.sends.size()
                                                    == qp.handle().cap().maxSendWr() - 1,
                                    Errno.ENOMEM);
                            return wr;
                        })),
                // After rdma-core's "bnxt_re/lib: Fix the inline size check".
                new SeededBug(
                        "inline-limit-after-padding",
                        "An inline send is padded past the next 16 bytes before it is held against max_inline_data.",
                        "ops.post-send.accepted",
                        Interceptors.sends((qp, wr) -> {
                            long padded = (Interceptors.bytes(wr.sgList()) / INLINE_UNIT + 1) * INLINE_UNIT;
                            Interceptors.refuseIf(
                                    wr.has(SendFlag.INLINE)
                                            && padded > qp.handle().cap().maxInlineData(),
                                    Errno.EINVAL);
                            return wr;
                        })),
                // After rdma-core's "libqedr: allow post send/recv if QP is in error state".
                new SeededBug(
                        "recv-refused-in-err",
                        "A receive posted in ERR is refused.",
                        "ops.post-recv.accepted",
                        Interceptors.receives((qp, wr) -> {
                            Interceptors.refuseIf(qp.state() == QpState.ERR, Errno.EINVAL);
                            return wr;
                        })),
                // After rdma-core's "providers/mana: fixes + error CQEs", on requests with no SGE.
                new SeededBug(
                        "empty-recv-crashes",
                        "Posting a receive with no scatter entry crashes the provider.",
                        "device.answers",
                        Interceptors.receives((qp, wr) -> {
                            if (wr.sgList().isEmpty()) {
                                throw new IllegalStateException("sg_list[0] of an empty list");
                            }
                            return wr;
                        })));
    }

    private static final class BlamesHead extends ForwardingDevice {
        BlamesHead(Device inner) {
            super(inner);
        }

        @Override
        public void postRecv(Qp qp, List<RecvWr> chain) throws VerbsException {
            try {
                inner.postRecv(qp, chain);
            } catch (VerbsException e) {
                throw new VerbsException(e.errno(), String.valueOf(e.getMessage()), 0);
            }
        }
    }

    private static final class PostsTheRest extends ForwardingDevice {
        PostsTheRest(Device inner) {
            super(inner);
        }

        @Override
        public void postSend(Qp qp, List<SendWr> chain) throws VerbsException {
            try {
                inner.postSend(qp, chain);
            } catch (VerbsException first) {
                if (first.badWr() + 1 < chain.size()) {
                    try {
                        inner.postSend(qp, chain.subList(first.badWr() + 1, chain.size()));
                    } catch (VerbsException later) {
                        throw first;
                    }
                }
                throw first;
            }
        }
    }
}
