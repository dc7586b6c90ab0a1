package io.qpkit.internal.kit.inject;

import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** UD and multicast. */
final class DatagramBugs {

    private DatagramBugs() {}

    static List<SeededBug> all() {
        return List.of(
                // After rdma-core's "libhns: Fix missing fields for SRQ WC".
                new SeededBug(
                        "srq-datagram-without-source",
                        "A datagram that lands in an SRQ has src_qp 0.",
                        "ud.source",
                        Interceptors.completions(
                                polled -> polled.qp().init().srq() != null && polled.succeeded(WcOpcode.RECV),
                                polled -> polled.withSrcQp(0))),
                // After rdma-core's "libhns: Fix UD 0 msg length err using new post send".
                new SeededBug(
                        "empty-datagram-fails",
                        "A datagram whose one gather entry has no bytes completes with LOC_LEN_ERR.",
                        "ops.send.processed",
                        Interceptors.completions(
                                polled -> polled.qp().type() == QpType.UD
                                        && polled.is(WcStatus.SUCCESS)
                                        && polled.send() != null
                                        && polled.send().wr().sgList().size() == 1
                                        && Interceptors.bytes(polled.send().wr().sgList()) == 0,
                                polled -> polled.withStatus(WcStatus.LOC_LEN_ERR))),
                new SeededBug(
                        "gsi-byte-len-without-grh",
                        "On a GSI QP, byte_len leaves out the 40 bytes of the GRH.",
                        "completion.byte-len",
                        Interceptors.completions(
                                polled -> polled.qp().type() == QpType.GSI && polled.succeeded(WcOpcode.RECV),
                                polled -> polled.withByteLen(polled.wc().byteLen() - GRH_BYTES))),
                new SeededBug(
                        "qkey-change-ignored",
                        "A Q_Key that is set in RTS reads back, but the old one stays in force.",
                        "ud.qkey.mismatch ops.recv.processed",
                        device -> new StoresOnly(device, QpField.QKEY)),
                new SeededBug(
                        "uc-holds-to-psn",
                        "A UC QP drops its first message unless that starts at rq_psn.",
                        "unreliable.any-psn ops.recv.processed",
                        HoldsToPsn::new),
                // After "RDMA/rxe: Fix coding error in rxe_rcv_mcast_pkt".
                new SeededBug(
                        "multicast-skips-second-member",
                        "Only the first QP that joins a multicast group gets its datagrams.",
                        "multicast.delivery",
                        JoinsOnce::new));
    }

    private static final class HoldsToPsn extends InterceptingDevice {
        HoldsToPsn(Device inner) {
            super(inner);
        }

        @Override
        protected List<TrackedCompletion> poll(Cq cq, int max) throws VerbsException {
            return super.poll(cq, max).stream()
                    .filter(polled -> !isUnexpected(polled))
                    .toList();
        }

        private boolean isUnexpected(TrackedCompletion polled) {
            QpAttr own = polled.qp().asSet();
            return polled.qp().type() == QpType.UC
                    && polled.is(WcStatus.SUCCESS)
                    && polled.receive() != null
                    && polled.receive().index() == 0
                    && ((tracked((int) own.get(QpField.DEST_QP_NUM)).asSet().get(QpField.SQ_PSN)
                                            ^ own.get(QpField.RQ_PSN))
                                    & 0xffffff)
                            != 0;
        }
    }

    private static final class JoinsOnce extends ForwardingDevice {
        private final Map<Gid, Qp> members = new ConcurrentHashMap<>();
        private final Set<Map.Entry<Gid, Qp>> leftOut = ConcurrentHashMap.newKeySet();

        JoinsOnce(Device inner) {
            super(inner);
        }

        @Override
        public void attachMcast(Qp qp, Gid group, int lid) throws VerbsException {
            inner.attachMcast(qp, group, lid);
            if (!members.computeIfAbsent(group, unused -> qp).equals(qp)) {
                inner.detachMcast(qp, group, lid);
                leftOut.add(Map.entry(group, qp));
            }
        }

        @Override
        public void detachMcast(Qp qp, Gid group, int lid) throws VerbsException {
            if (!leftOut.remove(Map.entry(group, qp))) {
                inner.detachMcast(qp, group, lid);
                members.remove(group, qp);
            }
        }
    }
}
