package io.qpkit.softroce.internal.transport;

import io.qpkit.softroce.internal.driver.Quirk;
import io.qpkit.softroce.internal.packet.Opcode;
import io.qpkit.softroce.internal.packet.Packet;
import io.qpkit.softroce.internal.packet.Psn;
import io.qpkit.softroce.internal.packet.Service;
import io.qpkit.verbs.WcStatus;

/** The responder of UC, UD and GSI. It answers nothing: a message that it cannot take is dropped, and it carries on. */
final class UnreliableResponder extends Responder {
    UnreliableResponder(QueuePair qp, Receiver receiver) {
        super(qp, receiver);
    }

    @Override
    void onRequest(Packet packet) {
        if (packet.opcode == Opcode.RESERVED) {
            drop(Counter.UNKNOWN_OPCODE);
        } else if (qp.service == Service.UD && packet.qkey != qp.attrs.qkey) {
            drop(Counter.BAD_QKEY);
        } else if (qp.service == Service.UC && !followsOn(packet)) {
            drop(Counter.OUT_OF_SEQUENCE);
        } else {
            RequestError error = receiver.accept(packet);
            if (error == RequestError.BAD_RECEIVE_KEY || error == RequestError.MALFORMED_RECEIVE) {
                fail(error);
            } else if (error != null) {
                endSharedReceive(error);
                drop(error == RequestError.NOT_READY ? Counter.NO_RECEIVE : Counter.REFUSED_REQUEST);
            }
        }
    }

    private void endSharedReceive(RequestError error) {
        if (qp.srq != null && qp.driver.has(Quirk.REFUSAL_ENDS_THE_RECEIVE)) {
            if (error == RequestError.RECEIVE_TOO_SHORT) {
                receiver.fail(WcStatus.REM_INV_REQ_ERR);
            } else if (error == RequestError.BAD_RKEY_WITH_RECEIVE) {
                receiver.fail(WcStatus.REM_ACCESS_ERR);
            }
        }
    }

    /** UC takes up again at the first packet of any message, whatever its PSN. */
    private boolean followsOn(Packet packet) {
        if (packet.opcode.first ? !qp.driver.has(Quirk.CUT_OFF_MESSAGE_SPOILS_THE_NEXT) : packet.psn != expectedPsn) {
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
