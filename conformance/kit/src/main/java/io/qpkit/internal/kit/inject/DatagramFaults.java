package io.qpkit.internal.kit.inject;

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
final class DatagramFaults {
    private static final int GRH_BYTES = 40;

    private DatagramFaults() {}

    static List<Injection> all() {
        return List.of(
                // After rdma-core's "libhns: Fix missing fields for SRQ WC".
                new Injection(
                        "srq-datagram-without-source",
                        "A datagram that lands in an SRQ has src_qp 0.",
                        "ud.source",
                        Taps.completions(
                                done -> done.qp().init().srq() != null && done.succeeded(WcOpcode.RECV),
                                done -> done.withSrcQp(0))),
                // After rdma-core's "libhns: Fix UD 0 msg length err using new post send".
                new Injection(
                        "empty-datagram-fails",
                        "A datagram whose one gather entry has no bytes completes with LOC_LEN_ERR.",
                        "ops.send.processed",
                        Taps.completions(
                                done -> done.qp().type() == QpType.UD
                                        && done.is(WcStatus.SUCCESS)
                                        && done.send() != null
                                        && done.send().wr().sgList().size() == 1
                                        && Taps.bytes(done.send().wr().sgList()) == 0,
                                done -> done.withStatus(WcStatus.LOC_LEN_ERR))),
                new Injection(
                        "gsi-byte-len-without-grh",
                        "On a GSI QP, byte_len leaves out the 40 bytes of the GRH.",
                        "completion.byte-len",
                        Taps.completions(
                                done -> done.qp().type() == QpType.GSI && done.succeeded(WcOpcode.RECV),
                                done -> done.withByteLen(done.wc().byteLen() - GRH_BYTES))),
                new Injection(
                        "qkey-change-ignored",
                        "A Q_Key that is set in RTS reads back, but the old one stays in force.",
                        "ud.qkey.mismatch ops.recv.processed",
                        device -> new StoresOnly(device, QpField.QKEY)),
                new Injection(
                        "uc-holds-to-psn",
                        "A UC QP drops its first message unless that starts at rq_psn.",
                        "unreliable.any-psn ops.recv.processed",
                        HoldsToPsn::new),
                // After "RDMA/rxe: Fix coding error in rxe_rcv_mcast_pkt".
                new Injection(
                        "multicast-skips-second-member",
                        "Only the first QP that joins a multicast group gets its datagrams.",
                        "multicast.delivery",
                        JoinsOnce::new));
    }

    private static final class HoldsToPsn extends Tap {
        HoldsToPsn(Device inner) {
            super(inner);
        }

        @Override
        protected List<Done> poll(Cq cq, int max) throws VerbsException {
            return super.poll(cq, max).stream()
                    .filter(done -> !isUnexpected(done))
                    .toList();
        }

        private boolean isUnexpected(Done done) {
            QpAttr own = done.qp().asSet();
            return done.qp().type() == QpType.UC
                    && done.is(WcStatus.SUCCESS)
                    && done.receive() != null
                    && done.receive().index() == 0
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
