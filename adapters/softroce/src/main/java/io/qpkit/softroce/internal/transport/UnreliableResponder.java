package io.qpkit.softroce.internal.transport;

import io.qpkit.softroce.internal.driver.Quirk;
import io.qpkit.softroce.internal.packet.Opcode;
import io.qpkit.softroce.internal.packet.Packet;
import io.qpkit.softroce.internal.packet.Psn;
import io.qpkit.softroce.internal.packet.Service;
import io.qpkit.verbs.WcStatus;

/** The responder of UC, UD and GSI. It answers nothing: a message that it cannot take is dropped, and it carries on. */
final class UnreliableResponder extends Responder {
    UnreliableResponder(QueuePair qp, Inbox inbox) {
        super(qp, inbox);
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
            Refusal refusal = inbox.accept(packet);
            if (refusal == Refusal.BAD_RECEIVE_KEY || refusal == Refusal.MALFORMED_RECEIVE) {
                fail(refusal);
            } else if (refusal != null) {
                endSharedReceive(refusal);
                drop(refusal == Refusal.NOT_READY ? Counter.NO_RECEIVE : Counter.REFUSED_REQUEST);
            }
        }
    }

    private void endSharedReceive(Refusal refusal) {
        if (qp.srq != null && qp.driver.has(Quirk.REFUSAL_ENDS_THE_RECEIVE)) {
            if (refusal == Refusal.RECEIVE_TOO_SHORT) {
                inbox.fail(WcStatus.REM_INV_REQ_ERR);
            } else if (refusal == Refusal.BAD_RKEY_WITH_RECEIVE) {
                inbox.fail(WcStatus.REM_ACCESS_ERR);
            }
        }
    }

    /** UC takes up again at the first packet of any message, whatever its PSN. */
    private boolean followsOn(Packet packet) {
        if (packet.opcode.first ? !qp.driver.has(Quirk.CUT_OFF_MESSAGE_SPOILS_THE_NEXT) : packet.psn != expectedPsn) {
            inbox.abandonMessage();
        }
        expectedPsn = Psn.add(packet.psn, 1);
        return inbox.expects(packet.opcode);
    }

    private void drop(Counter reason) {
        inbox.abandonMessage();
        qp.engine.counters.add(reason);
    }
}
