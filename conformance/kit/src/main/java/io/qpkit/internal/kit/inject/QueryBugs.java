package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.VerbsException;
import java.util.List;

/** What a query reports. */
final class QueryBugs {
    private QueryBugs() {}

    static List<SeededBug> all() {
        return List.of(
                // After "RDMA/hns: Fix retry_cnt and rnr_cnt when querying QP".
                new SeededBug(
                        "query-swaps-retry-counts",
                        "A query reports retry_cnt as rnr_retry, and the reverse.",
                        "modify.reads-back",
                        Interceptors.queries((qp, attr) -> attr.has(QpField.RETRY_CNT)
                                ? attr.with(QpField.RETRY_CNT, attr.get(QpField.RNR_RETRY))
                                        .with(QpField.RNR_RETRY, attr.get(QpField.RETRY_CNT))
                                : attr)),
                // After "RDMA/hns: Fix query destination qpn".
                new SeededBug(
                        "query-cuts-dest-qpn",
                        "A query reports only the low 16 bits of dest_qp_num.",
                        "modify.reads-back",
                        Interceptors.queries((qp, attr) -> attr.has(QpField.DEST_QP_NUM)
                                ? attr.with(QpField.DEST_QP_NUM, attr.get(QpField.DEST_QP_NUM) & 0xffff)
                                : attr)),
                // After "RDMA/mlx5: Set GRH fields in query QP on RoCE".
                new SeededBug(
                        "query-loses-flow-label",
                        "A query reports the address vector's flow label as 0.",
                        "modify.reads-back",
                        Interceptors.queries((qp, attr) -> attr.ahAttr()
                                .map(path -> attr.withAhAttr(withoutFlowLabel(path)))
                                .orElse(attr))),
                // After "RDMA/mlx5: Round max_rd_atomic/max_dest_rd_atomic up instead of down".
                new SeededBug(
                        "read-depth-rounded-down",
                        "max_dest_rd_atomic is rounded down to a power of two.",
                        "modify.reads-back modify.read-depth.rounding",
                        Interceptors.modifies((qp, modify) -> modify.map(
                                QpField.MAX_DEST_RD_ATOMIC, depth -> depth < 16 ? Long.highestOneBit(depth) : depth))),
                // After "RDMA/irdma: Update ibqp state to error if QP is already in error state".
                new SeededBug(
                        "query-misses-fault",
                        "A query reports RTS for an RC QP that an error has moved to ERR.",
                        "fault.rc.rkey fault.rc.send-lkey fault.rc.retries",
                        Interceptors.queries((qp, attr) -> isFaultedRc(qp) ? attr.withState(QpState.RTS) : attr)),
                new SeededBug(
                        "rc-enters-sqe",
                        "An error leaves an RC QP in SQE.",
                        "error.rc.never-sqe",
                        Interceptors.queries((qp, attr) -> isFaultedRc(qp) ? attr.withState(QpState.SQE) : attr)));
    }

    private static boolean isFaultedRc(TrackedQp qp) throws VerbsException {
        return qp.type() == QpType.RC && qp.namedState() == QpState.RTS && qp.state() == QpState.ERR;
    }

    private static AhAttr withoutFlowLabel(AhAttr path) {
        AhAttr.Grh grh = path.grh();
        return grh == null
                ? path
                : new AhAttr(
                        path.portNum(),
                        path.dlid(),
                        path.sl(),
                        new AhAttr.Grh(grh.dgid(), grh.sgidIndex(), grh.hopLimit(), grh.trafficClass(), 0));
    }
}
