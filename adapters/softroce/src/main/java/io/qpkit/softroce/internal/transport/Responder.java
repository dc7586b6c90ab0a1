package io.qpkit.softroce.internal.transport;

import io.qpkit.softroce.internal.packet.Packet;

/** Carries out the requests that reach a QP. */
abstract sealed class Responder permits ReliableResponder, UnreliableResponder {
    final QueuePair qp;
    final Inbox inbox;
    int expectedPsn;

    Responder(QueuePair qp, Inbox inbox) {
        this.qp = qp;
        this.inbox = inbox;
    }

    abstract void onRequest(Packet packet);

    /** Does one packet's worth of waiting work, if there is any, and then asks for another turn. */
    void step() {}

    /** Gives up all work and forgets the connection. */
    void stop() {}

    /** Reports the fault on this side and takes the QP to ERR. */
    final void fail(Refusal refusal) {
        if (refusal.status != null) {
            inbox.fail(refusal.status);
        }
        if (refusal.event != null) {
            qp.raiseAsResponder(refusal.event);
        }
        qp.enterError();
    }
}
