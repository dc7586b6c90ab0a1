package io.qpkit.softroce.internal.transport;

import io.qpkit.softroce.internal.packet.Packet;

/** Carries out the requests that reach a QP. */
abstract sealed class Responder permits ReliableResponder, UnreliableResponder {
    final QueuePair qp;
    final Receiver receiver;
    int expectedPsn;

    Responder(QueuePair qp, Receiver receiver) {
        this.qp = qp;
        this.receiver = receiver;
    }

    abstract void onRequest(Packet packet);

    /** Does one packet's worth of waiting work, if there is any, and then asks for another turn. */
    void step() {}

    /** Gives up all work and forgets the connection. */
    void stop() {}

    /** Reports the error on this side and takes the QP to ERR. */
    final void fail(RequestError error) {
        if (error.status != null) {
            receiver.fail(error.status);
        }
        if (error.event != null) {
            qp.responderPolicy.raise(qp, error.event);
        }
        qp.enterError();
    }
}
