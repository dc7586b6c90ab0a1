package io.qpkit.softroce.internal.transport;

import io.qpkit.softroce.internal.packet.Opcode;
import io.qpkit.softroce.internal.packet.Packet;
import io.qpkit.softroce.internal.packet.Psn;
import io.qpkit.softroce.internal.packet.Service;
import io.qpkit.softroce.internal.packet.Syndrome;
import io.qpkit.verbs.QpField;

/** The responder of UC, UD and GSI. It answers nothing: a message that it cannot take is dropped, and it carries on. */
final class UnreliableResponder extends Responder {
    UnreliableResponder(QueuePair qp, Receiver receiver) {
        super(qp, receiver);
    }

    @Override
    void onRequest(Packet packet) {
        if (packet.opcode == Opcode.RESERVED) {
            drop(Counter.UNKNOWN_OPCODE);
        } else if (qp.service == Service.UD && packet.qkey != qp.attrs.get(QpField.QKEY)) {
            drop(Counter.BAD_QKEY);
        } else if (qp.service == Service.UC && !followsOn(packet)) {
            drop(Counter.OUT_OF_SEQUENCE);
        } else {
            RequestError error = qp.responderPolicy.accept(qp, packet);
            if (error != null && error.syndrome == Syndrome.NAK_REMOTE_OPERATION) {
                // Only the responder's own mistake stops the QP.
                fail(error);
            } else if (error != null) {

                drop(error == RequestError.NOT_READY ? Counter.NO_RECEIVE : Counter.REFUSED_REQUEST);
            }
        }
    }

    private boolean followsOn(Packet packet) {
        if (qp.responderPolicy.abandonsMessage(packet, expectedPsn)) {
            receiver.abandonMessage();
        }
        expectedPsn = Psn.add(packet.psn, 1);
        return receiver.expects(packet.opcode);
    }

    private void drop(Counter reason) {
        receiver.abandonMessage();
        qp.engine.counters.add(reason);
    }
}
