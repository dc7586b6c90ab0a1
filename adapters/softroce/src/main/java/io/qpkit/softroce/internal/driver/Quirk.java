package io.qpkit.softroce.internal.driver;

/** One way in which a driver differs from the plain engine. Each driver's list names the function that shows it. */
public enum Quirk {
    // Creating.
    /** A QP type that the driver lacks gets EINVAL, not EOPNOTSUPP. */
    UNKNOWN_TYPE_IS_EINVAL,
    /** The port has an SMI QP, number 0, which behaves as the GSI QP does. */
    HAS_SMI,
    /** A queue holds one less than the next power of two, though the caller is told what it asked for. */
    QUEUES_ARE_LARGER_THAN_TOLD,

    // Modifying.
    /** The table is consulted for {@code cur_qp_state}, whatever state the QP is in. */
    CUR_STATE_IS_TRUSTED,
    /** With no STATE in the mask, the QP goes to {@code cur_qp_state}. */
    CUR_STATE_IS_ENTERED,
    RESET_LEADS_TO_ERR,
    /** RESET -> RESET succeeds and empties no queue. */
    RESET_TO_RESET_DOES_NOTHING,
    /** With no STATE in the mask, any attribute may be set in any state. */
    NO_STATE_SKIPS_THE_TABLE,
    /** RATE_LIMIT in the mask gets EOPNOTSUPP. */
    RATE_LIMIT_IS_UNSUPPORTED,
    /** A new address vector outside INIT -> RTR counts as a new port too. */
    AV_IMPLIES_PORT,
    /** A QP's Q_Key with the high bit set gets EPERM. */
    CONTROLLED_QKEY_NEEDS_PRIVILEGE,
    ALT_PATH_IS_REFUSED,
    MTU_ZERO_IS_TAKEN,
    /** An unchecked value loses the bits that the hardware has no room for. */
    UNCHECKED_VALUES_ARE_CUT,
    /** Read depths are rounded up to a power of two. */
    READ_DEPTH_IS_ROUNDED,
    /** A read depth of 0 is stored as the logarithm 0, and so acts and is reported as 1. */
    READ_DEPTH_ZERO_IS_ONE,
    /** The QP keeps no LOCAL_WRITE flag, and no READ or ATOMIC flag while {@code max_dest_rd_atomic} is 0. */
    ACCESS_IS_MASKED,
    /** {@code alt_timeout} and {@code alt_port_num} are not stored, so a migration keeps the timeout. */
    ALT_TIMEOUT_IS_DROPPED,
    /** Any {@code path_mig_state} is stored and reported, and the QP never migrates. */
    MIGRATION_STATE_IS_ONLY_STORED,
    /** REARM is taken only on the way to RTS. */
    REARM_ONLY_INTO_RTS,
    /** A modify to RTS does not start the sends that are waiting; the next post does. */
    MODIFY_STARTS_NO_SENDS,

    // Draining.
    /** While draining, RESET is refused too, but a modify without STATE is not. */
    DRAINING_ALLOWS_ONLY_ERR,
    DRAINING_ALLOWS_ANY_MODIFY,
    /** SQ_DRAINED comes unasked, and again after SQD -> SQD. */
    DRAINED_EVENT_ALWAYS,
    DRAINED_EVENT_NEVER,
    /** In SQD nothing is sent again: the drain ends, and the request stays queued. */
    SQD_STOPS_RETRIES,

    // Querying.
    /** {@code cur_qp_state} is reported as the target of the last modify that had CUR_STATE. */
    QUERIED_CUR_STATE_IS_STALE,
    /** {@code path_mtu} is reported as 256 until it is set. */
    UNSET_MTU_IS_256,
    /** A datagram QP reports a {@code path_mtu} of 4096. */
    DATAGRAM_MTU_IS_4096,
    /** The service level of an address vector is not kept. */
    SERVICE_LEVEL_IS_DROPPED,
    /** {@code sq_psn} moves when a request is posted, not when it is sent. */
    SQ_PSN_MOVES_AT_POST,

    // Posting sends.
    /** A send is taken in any state, and waits for RTS. */
    EARLY_SENDS_ARE_TAKEN,
    /** A send before RTS gets EINVAL, yet stays queued. */
    REFUSED_EARLY_SENDS_STAY_QUEUED,
    /** A post that is refused for the QP's state, or for its SRQ, names no request. */
    BAD_WR_IS_LEFT_UNSET,
    /** Sends posted in RESET are lost on the way to INIT. */
    INIT_LOSES_SENDS,
    /** A full queue is reported before anything that is wrong with the request. */
    FULL_QUEUE_IS_REPORTED_FIRST,
    /** Too many gather entries, or too much inline data, gets ENOMEM. */
    OVERSIZE_SEND_IS_ENOMEM,
    /** The INLINE flag means nothing. */
    INLINE_IS_IGNORED,
    /** REG_MR, LOCAL_INV and SEND_WITH_INV get EINVAL. */
    NO_INVALIDATING_OPCODES,
    /** An opcode that the type lacks, or another PD's address handle, is taken and fails when it runs. GSI still refuses. */
    BAD_REQUESTS_FAIL_LATE,
    /** An address handle of any PD will do. */
    ADDRESS_HANDLES_HAVE_NO_PD,
    /** An atomic's list may be longer than eight bytes. */
    LONG_ATOMICS_ARE_TAKEN,
    /** An atomic's list may be of any length at the post. */
    ATOMIC_LENGTH_IS_UNCHECKED,
    /** An atomic's first local entry must be aligned and hold eight bytes. */
    ATOMIC_BUFFER_MUST_BE_ALIGNED,
    /** A misaligned remote address gets EINVAL. */
    ATOMIC_TARGET_IS_CHECKED_AT_POST,
    /** A read or atomic with {@code max_rd_atomic} 0 is taken and never starts. */
    READS_WITHOUT_DEPTH_WAIT,
    /** A bad local key gets EINVAL, in any state. So does a read with no depth. SEND_WITH_INV needs LOCAL_WRITE. */
    SEND_KEYS_ARE_CHECKED_AT_POST,
    /** REG_MR and an unfenced LOCAL_INV run in the post, which returns their error. Unsignaled, they are never queued. */
    LOCAL_REQUESTS_RUN_AT_POST,
    /** A slot is free only once its completion, or a later one of the send queue, has been polled. */
    POLLING_FREES_SLOTS,

    // Posting receives.
    /** A receive is taken in RESET, and ENOMEM is the answer of a QP with an SRQ. */
    RECEIVES_ARE_TAKEN_UNCHECKED,
    /** A receive leaves its slot when its first packet arrives. */
    RECEIVE_IN_PROGRESS_FREES_ITS_SLOT,
    /** Too many scatter entries for an SRQ gets ENOMEM. */
    OVERSIZE_SRQ_RECEIVE_IS_ENOMEM,
    /** A bad key in an SRQ's receive gets EINVAL. */
    SRQ_KEYS_ARE_CHECKED_AT_POST,

    // Flushing.
    /** Sends are flushed by a task that runs after the call, and so after the receives. */
    SENDS_ARE_FLUSHED_LATER,
    /** A receive posted in ERR is flushed only by the next packet, send or modify. Each also repeats LAST_WQE_REACHED. */
    RECEIVES_IN_ERR_WAIT,
    /** Entering ERR with an SRQ raises no QP_LAST_WQE_REACHED. */
    NO_LAST_WQE_EVENT,
    /** Reset and destroy take the QP's completions out of its CQs. */
    COMPLETIONS_ARE_REMOVED,

    // Sending.
    /** A send error takes every type of QP to ERR. */
    NO_SQE,
    /** A request that fails before it is sent ends with WR_FLUSH_ERR, as do those before it. */
    LOCAL_FAULTS_LOOK_FLUSHED,
    /** Keys are looked up only as bytes are copied, so a read with a bad one is sent, and an unused entry may be bad. */
    KEYS_ARE_CHECKED_AS_USED,
    /** A datagram longer than the MTU succeeds and is not sent. */
    LONG_DATAGRAMS_VANISH,
    /** A request's Q_Key is sent as it is, even with the high bit set. */
    QKEY_HIGH_BIT_IS_SENT,
    /** A {@code retry_cnt} of 7 means for ever. */
    SEVEN_RETRIES_NEVER_END,
    /** A {@code timeout} of 0 is a period like any other, which the timer's tick rounds up. */
    TIMEOUT_ZERO_EXPIRES,
    /** LOCAL_INV of a key that names no region ends with MW_BIND_ERR. */
    BAD_INVALIDATE_IS_BIND_ERROR,
    /** The UDP source port is a hash of the QP number. */
    SOURCE_PORT_FROM_QPN,
    /** Once the QP has an address vector, the UDP source port follows from its flow label or both QP numbers. */
    SOURCE_PORT_FROM_FLOW,

    // Receiving.
    /** COMM_EST, QP_FATAL, QP_REQ_ERR and QP_ACCESS_ERR are never raised. */
    NO_RESPONDER_EVENTS,
    /** A duplicate is answered with the PSN of the last request that ran, which RQ_PSN does not set. */
    DUPLICATE_ACK_IGNORES_RQ_PSN,
    /** A receive with a bad key, or a connected QP's that is too short, ends with LOC_QP_OP_ERR and stops the QP. */
    BAD_RECEIVE_IS_OPERATION_ERROR,
    /** A refused message ends the receive that it had taken: on RC a WRITE with immediate data, and any from an SRQ. */
    REFUSAL_ENDS_THE_RECEIVE,
    /** The UC message that follows one without a last packet is dropped too. */
    CUT_OFF_MESSAGE_SPOILS_THE_NEXT,
    /** A receive with a bad key ends with LOC_PROT_ERR, and the message goes to the next. */
    BAD_RECEIVES_ARE_SKIPPED,
    /** Taking a receive with a bad key from an SRQ does not test the limit. */
    BAD_RECEIVE_MISSES_SRQ_LIMIT,

    // Completing.
    /** Every receive has the GRH flag, a connected one no {@code src_qp}, and a send with immediate data WITH_IMM. */
    LOOSE_COMPLETION_FLAGS,
    /** A failed completion does not wake a CQ that is armed for solicited ones. */
    ERRORS_ARE_NOT_SOLICITED,
    /** A full CQ raises CQ_ERR for each loss and works again once polled. Only a lost receive stops its QP. */
    CQ_SURVIVES_OVERRUN
}
