package io.qpkit.softroce.internal.driver;

import io.qpkit.verbs.Feature;
import io.qpkit.verbs.QpField;

/** The ConnectX drivers. What firmware decides is in neither source, and is left as the plain engine does it. */
final class Mellanox {
    /** As a kernel caller sees it. */
    static final Driver MLX4 = common("mlx4", "qp.c of the WinOF mlx4 driver")
            .withSizing(new Mlx4Sizing())
            // mlx4_ib_create_qp
            .with(Quirk.UNKNOWN_TYPE_IS_EINVAL, Quirk.HAS_SMI)
            // to_wr_opcode
            .without(Feature.FAST_REGISTRATION, "the driver has no opcode for it")
            .with(Quirk.NO_INVALIDATING_OPCODES)
            // mlx4_ib_modify_qp
            .with(Quirk.RESET_LEADS_TO_ERR, Quirk.RESET_TO_RESET_DOES_NOTHING)
            // __mlx4_ib_modify_qp stamps every send slot as unused.
            .with(Quirk.INIT_LOSES_SENDS)
            // mlx4_ib_post_send
            .with(Quirk.INLINE_IS_IGNORED);

    /** As a program without CAP_NET_RAW sees a RoCE port through rdma-core's provider. */
    static final Driver MLX5 = Uverbs.onRoce(common("mlx5", "Linux 6.12 and rdma-core's mlx5 provider"))
            .withSizing(new Mlx5Sizing())
            // optab in __mlx5_ib_modify_qp
            .without(Feature.SQD, "the driver has no command for RTS -> SQD")
            // mlx5_ib_modify_srq
            .without(Feature.SRQ_RESIZE, "the driver refuses IBV_SRQ_MAX_WR")
            // _mlx5_post_send, set_data_inl_seg
            .with(Quirk.OVERSIZE_SEND_IS_ENOMEM)
            // create_ib_ah
            .with(Quirk.ADDRESS_HANDLES_HAVE_NO_PD)
            // set_data_ptr_seg_atomic
            .with(Quirk.LONG_ATOMICS_ARE_TAKEN);

    private Mellanox() {}

    private static Driver common(String name, String source) {
        return Driver.named(name, source)
                // __mlx4_ib_modify_qp, __mlx5_ib_modify_qp
                .withUnchecked(
                        QpField.QP_ACCESS_FLAGS,
                        QpField.TIMEOUT,
                        QpField.ALT_TIMEOUT,
                        QpField.RETRY_CNT,
                        QpField.RNR_RETRY,
                        QpField.MIN_RNR_TIMER,
                        QpField.DEST_QP_NUM)
                .with(Quirk.UNCHECKED_VALUES_ARE_CUT, Quirk.DATAGRAM_MTU_IS_4096)
                .with(Quirk.READ_DEPTH_IS_ROUNDED, Quirk.READ_DEPTH_ZERO_IS_ONE)
                // to_mlx4_access_flags, set_qpc_atomic_flags
                .with(Quirk.ACCESS_IS_MASKED)
                // mlx4_ib_post_send, _mlx5_post_send
                .with(Quirk.EARLY_SENDS_ARE_TAKEN, Quirk.FULL_QUEUE_IS_REPORTED_FIRST)
                .with(Quirk.BAD_REQUESTS_FAIL_LATE, Quirk.ATOMIC_LENGTH_IS_UNCHECKED)
                // mlx4_ib_post_recv, mlx5_post_recv
                .with(Quirk.RECEIVES_ARE_TAKEN_UNCHECKED)
                // mlx4_wq_overflow and mlx5_wq_overflow read the tail that a poll moves.
                .with(Quirk.POLLING_FREES_SLOTS)
                // mlx4_ib_cq_clean, mlx5_cq_clean
                .with(Quirk.COMPLETIONS_ARE_REMOVED);
    }
}
