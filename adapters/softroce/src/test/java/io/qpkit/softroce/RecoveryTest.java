package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.softroce.internal.packet.Opcode;
import io.qpkit.softroce.internal.packet.Packet;
import io.qpkit.softroce.internal.packet.Syndrome;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WrOpcode;
import org.junit.jupiter.api.Test;

/** What RC sends, packet by packet, when its peer's packets are lost or repeated. */
class RecoveryTest extends ScriptedPeerFixture {
    @Test
    void aGapGetsOneNakUntilItIsFilled() throws Exception {
        peer.send(packet(Opcode.WRITE_ONLY, 2, 8));
        peer.send(packet(Opcode.WRITE_ONLY, 3, 8));
        peer.expect("NAK 0x60 0");

        peer.send(packet(Opcode.WRITE_ONLY, 0, 8));
        peer.send(packet(Opcode.WRITE_ONLY, 2, 8));
        peer.expect("ACK 0", "NAK 0x60 1");
    }

    @Test
    void aDuplicateSendIsAcknowledgedAndNotDelivered() throws Exception {
        end.receive(1, end.sge(0, 8));
        end.receive(2, end.sge(0, 8));
        peer.send(packet(Opcode.SEND_ONLY, 0, 8));
        peer.send(packet(Opcode.SEND_ONLY, 0, 8));

        peer.expect("ACK 0", "ACK 0");
        end.expect("1 SUCCESS");
    }

    @Test
    void aDuplicateAtomicGetsTheFirstAnswerAndIsNotRun() throws Exception {
        end.memory.putLong(0, 40);
        Packet add = packet(Opcode.FETCH_ADD, 0, 0);
        add.swapOrAdd = 2;
        peer.send(add);
        peer.send(add);

        assertThat(peer.expect("ATOMIC_ACK 0", "ATOMIC_ACK 0"))
                .map(answer -> answer.original)
                .containsOnly(40L);
        assertThat(end.memory.getLong(0)).isEqualTo(42);
    }

    @Test
    void aSequenceNakResumesInTheMiddleOfAMessage() throws Exception {
        end.post(end.send(1, 600));
        peer.expect("SEND_FIRST 0", "SEND_MIDDLE 1", "SEND_LAST 2");

        Packet nak = packet(Opcode.ACK, 1, 0);
        nak.syndrome = Syndrome.NAK_SEQUENCE;
        peer.send(nak);
        peer.expect("SEND_MIDDLE 1", "SEND_LAST 2");
        peer.send(packet(Opcode.ACK, 2, 0));
        end.expect("1 SUCCESS");
    }

    @Test
    void aReadIsAskedForAgainFromItsFirstMissingByte() throws Exception {
        end.post(end.wr(1, WrOpcode.RDMA_READ, 0, 600).withRemote(new SendWr.Remote(1000, 7)));
        peer.send(packet(Opcode.READ_RESPONSE_FIRST, 0, 256));
        peer.send(packet(Opcode.READ_RESPONSE_LAST, 2, 88));

        Packet again = peer.expect("READ_REQUEST 0", "READ_REQUEST 1").get(1);
        assertThat(again.address).isEqualTo(1256);
        assertThat(again.dmaLength).isEqualTo(344);
    }

    @Test
    void noMoreThanMaxRdAtomicReadsAreOutstanding() throws Exception {
        for (int i = 0; i < 6; i++) {
            end.post(end.wr(i, WrOpcode.RDMA_READ, 0, 8).withRemote(end.at(0)));
        }
        peer.expect("READ_REQUEST 0", "READ_REQUEST 1", "READ_REQUEST 2", "READ_REQUEST 3");

        peer.send(packet(Opcode.READ_RESPONSE_ONLY, 0, 8));
        peer.expect("READ_REQUEST 4");
    }
}
