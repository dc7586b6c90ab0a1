package io.qpkit.model.internal.state;

import io.qpkit.verbs.Completion;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;

/** The two work queues of a QP. */
public enum Side {
    SEND,
    RECV;

    /** A failed completion does not say which queue it is from. */
    public boolean mayHave(Completion completion) {
        return completion.status() != WcStatus.SUCCESS
                || (this == RECV)
                        == (completion.opcode() == WcOpcode.RECV || completion.opcode() == WcOpcode.RECV_RDMA_WITH_IMM);
    }
}
