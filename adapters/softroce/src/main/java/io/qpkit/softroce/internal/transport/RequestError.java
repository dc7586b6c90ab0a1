package io.qpkit.softroce.internal.transport;

import io.qpkit.softroce.internal.packet.Syndrome;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.WcStatus;
import org.jspecify.annotations.Nullable;

/** Why a responder does not carry a request out, and how an RC QP then tells each side. */
enum RequestError {
    /** No receive is posted. */
    NOT_READY(0, null, null),
    /** An opcode that is reserved, out of sequence or not enabled on the QP. */
    BAD_OPCODE(Syndrome.NAK_INVALID_REQUEST, null, EventType.QP_REQ_ERR),
    /** A payload that does not fit the path MTU or the RETH. */
    BAD_LENGTH(Syndrome.NAK_INVALID_REQUEST, null, EventType.QP_ACCESS_ERR),
    MISALIGNED_ATOMIC(Syndrome.NAK_INVALID_REQUEST, null, EventType.QP_ACCESS_ERR),
    NO_RESPONDER_RESOURCES(Syndrome.NAK_INVALID_REQUEST, null, EventType.QP_ACCESS_ERR),
    BAD_RKEY(Syndrome.NAK_REMOTE_ACCESS, null, EventType.QP_ACCESS_ERR),
    BAD_INVALIDATE(Syndrome.NAK_REMOTE_ACCESS, WcStatus.LOC_ACCESS_ERR, null),
    RECEIVE_TOO_SHORT(Syndrome.NAK_INVALID_REQUEST, WcStatus.LOC_LEN_ERR, null),
    /** The responder's own mistake, and so the only one that also stops a UC or UD QP. */
    BAD_RECEIVE_KEY(Syndrome.NAK_REMOTE_OPERATION, WcStatus.LOC_PROT_ERR, null),
    /** What rxe makes of either fault of a receive. */
    MALFORMED_RECEIVE(Syndrome.NAK_REMOTE_OPERATION, WcStatus.LOC_QP_OP_ERR, null),
    /** A bad rkey, found after the receive for the immediate data was taken. */
    BAD_RKEY_WITH_RECEIVE(Syndrome.NAK_REMOTE_ACCESS, WcStatus.REM_ACCESS_ERR, null);

    final int syndrome;

    /** The status of the receive at fault, if there is one. */
    final @Nullable WcStatus status;

    /** The event that reports a fault for which no receive can. */
    final @Nullable EventType event;

    RequestError(int syndrome, @Nullable WcStatus status, @Nullable EventType event) {
        this.syndrome = syndrome;
        this.status = status;
        this.event = event;
    }
}
