package io.qpkit.softroce.internal.driver;

import io.qpkit.softroce.internal.transport.PostPolicy;
import io.qpkit.softroce.internal.transport.QueuePair;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;

/** A post that writes straight into the queue, so that a request which does not suit the QP fails only when it runs. */
class ProviderPost extends PostPolicy {
    /** An SMI or GSI QP still refuses. */
    @Override
    protected WcStatus reject(QueuePair qp, String reason) throws VerbsException {
        return qp.isSpecial() ? super.reject(qp, reason) : WcStatus.LOC_QP_OP_ERR;
    }
}
