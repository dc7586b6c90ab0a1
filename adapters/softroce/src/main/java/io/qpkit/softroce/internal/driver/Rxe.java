package io.qpkit.softroce.internal.driver;

import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.QpField;

/** Linux's software RoCE driver. */
final class Rxe {
    /** As a kernel caller sees the rxe_qp.c that still has one state for each of its three tasks. */
    static final Driver EARLIER = common("rxe", "Linux's rxe_qp.c with three tasks for each QP")
            .withSizing(new RxeSizing())
            // rxe_qp_init_req and rxe_qp_init_resp let rxe_queue_init round max_wr, and do not copy it back.
            .with(Quirk.QUEUES_ARE_LARGER_THAN_TOLD)
            // rxe_qp_error, get_req
            .with(Quirk.NO_LAST_WQE_EVENT)
            // rxe_qp_chk_attr
            .withUnchecked(QpField.QP_ACCESS_FLAGS)
            // rxe_qp_from_attr, rxe_qp_to_attr
            .with(Quirk.QUERIED_CUR_STATE_IS_STALE)
            // rxe_requester
            .with(Quirk.BAD_INVALIDATE_IS_BIND_ERROR);

    /** As a program without CAP_NET_RAW sees it through rdma-core's provider. */
    static final Driver LINUX_6_12 = Uverbs.onRoce(common("rxe-6.12", "Linux 6.12 and rdma-core's rxe provider"))
            .withSizing(new RxeRingSizing())
            // RXE_MIN_QP_INDEX
            .withFirstQpn(16)
            // rxe_modify_qp
            .with(Quirk.RATE_LIMIT_IS_UNSUPPORTED, Quirk.SOURCE_PORT_FROM_FLOW)
            // rxe_qp_from_attr
            .with(Quirk.NO_STATE_SKIPS_THE_TABLE)
            // rxe_av_from_attr
            .with(Quirk.SERVICE_LEVEL_IS_DROPPED)
            // rxe_qp_sqd, req_check_sq_drain_done
            .with(Quirk.DRAINED_EVENT_ALWAYS)
            // req_next_wqe
            .with(Quirk.SQD_STOPS_RETRIES)
            // The provider's rxe_post_send queues the chain, and only then does the kernel's look at the state.
            .with(Quirk.REFUSED_EARLY_SENDS_STAY_QUEUED)
            // The provider's rxe_post_send and rxe_post_recv
            .with(Quirk.BAD_WR_IS_LEFT_UNSET)
            // The provider's validate_send_wr
            .with(Quirk.BAD_REQUESTS_FAIL_LATE, Quirk.LONG_ATOMICS_ARE_TAKEN, Quirk.ATOMIC_TARGET_IS_CHECKED_AT_POST)
            // The provider's rxe_post_recv never enters the kernel; flush_recv_queue runs whenever the task does.
            .with(Quirk.RECEIVES_IN_ERR_WAIT)
            // check_init_depth
            .with(Quirk.READS_WITHOUT_DEPTH_WAIT)
            // rxe_requester calls rxe_qp_error, and flush_send_wqe then ignores the status that it had set.
            .with(Quirk.NO_SQE, Quirk.LOCAL_FAULTS_LOOK_FLUSHED)
            // rxe_requester
            .with(Quirk.LONG_DATAGRAMS_VANISH)
            // copy_data
            .with(Quirk.KEYS_ARE_CHECKED_AS_USED)
            // init_req_packet
            .with(Quirk.QKEY_HIGH_BIT_IS_SENT)
            // rxe_completer
            .with(Quirk.SEVEN_RETRIES_NEVER_END)
            // rxe_receiver, do_class_ac_error, send_data_in
            .with(Quirk.NO_RESPONDER_EVENTS, Quirk.BAD_RECEIVE_IS_OPERATION_ERROR, Quirk.REFUSAL_ENDS_THE_RECEIVE)
            // check_op_seq, do_class_d1e_error
            .with(Quirk.CUT_OFF_MESSAGE_SPOILS_THE_NEXT)
            // duplicate_request
            .with(Quirk.DUPLICATE_ACK_IGNORES_RQ_PSN)
            // do_complete, make_send_cqe
            .with(Quirk.LOOSE_COMPLETION_FLAGS)
            // rxe_cq_post
            .with(Quirk.ERRORS_ARE_NOT_SOLICITED, Quirk.CQ_SURVIVES_OVERRUN);

    private Rxe() {}

    private static Driver common(String name, String source) {
        return Driver.named(name, source)
                // rxe_qp_init_misc
                .with(Quirk.UNSET_MTU_IS_256)
                // rxe_qp_init_req
                .with(Quirk.SOURCE_PORT_FROM_QPN)
                // rxe_qp_chk_attr, and in 6.12 __qp_chk_state
                .with(Quirk.CUR_STATE_IS_TRUSTED, Quirk.DRAINING_ALLOWS_ONLY_ERR)
                // rxe_qp_chk_attr, which bounds path_mtu from above only
                .withUnchecked(
                        QpField.PKEY_INDEX,
                        QpField.ALT_PKEY_INDEX,
                        QpField.RETRY_CNT,
                        QpField.RNR_RETRY,
                        QpField.MIN_RNR_TIMER,
                        QpField.MAX_DEST_RD_ATOMIC,
                        QpField.DEST_QP_NUM,
                        QpField.PATH_MIG_STATE)
                .with(Quirk.MTU_ZERO_IS_TAKEN)
                // rxe_qp_from_attr
                .with(Quirk.READ_DEPTH_IS_ROUNDED, Quirk.MIGRATION_STATE_IS_ONLY_STORED, Quirk.MODIFY_STARTS_NO_SENDS)
                // rxe_qp_reset
                .withKeptByReset(AttrMask.ALL);
    }
}
