package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.softroce.internal.packet.Opcode;
import io.qpkit.softroce.internal.packet.Packet;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadPacketTest extends ScriptedPeerFixture {
    @ParameterizedTest
    @CsvSource({
        "0, 0x80, unknown_opcode", // congestion notification
        "0, 0x40, unknown_opcode", // RD
        "0, 0x20, wrong_service",
        "1, 0x01, malformed", // the header version
        "3, 0x01, bad_pkey",
        "5, 0x40, unknown_qp"
    })
    void aPacketWithABadHeaderIsCountedAndLeavesNoTrace(int at, int flipped, String counter) throws Exception {
        byte[] bytes = peer.sealed(packet(Opcode.WRITE_ONLY, 0, 8));
        bytes[at] ^= (byte) flipped;
        peer.send(peer.sealed(bytes));

        assertThat(fixture.counted(counter)).isOne();
        assertUntouched();
    }

    @Test
    void everyTruncationIsDropped() throws Exception {
        byte[] bytes = peer.sealed(packet(Opcode.WRITE_ONLY, 0, 8));
        for (int length = 0; length < bytes.length; length++) {
            peer.send(Arrays.copyOf(bytes, length));
        }

        assertThat(fixture.counted("malformed") + fixture.counted("bad_icrc")).isEqualTo(bytes.length);
        assertUntouched();
    }

    @Test
    void everyFlippedBitIsCaughtOutsideTheByteThatRoutersMayChange() throws Exception {
        byte[] good = peer.sealed(packet(Opcode.WRITE_ONLY, 0, 8));
        for (int bit = 0; bit < good.length * 8; bit++) {
            byte[] bytes = good.clone();
            bytes[bit / 8] ^= (byte) (1 << bit % 8);
            if (bit / 8 != 4) {
                peer.send(bytes);
            }
        }

        assertThat(fixture.counted("malformed") + fixture.counted("bad_icrc") + fixture.counted("unknown_opcode"))
                .isEqualTo((good.length - 1) * 8L);
        assertUntouched();
    }

    @Test
    void congestionMarksDoNotSpoilTheIcrc() throws Exception {
        byte[] bytes = peer.sealed(packet(Opcode.WRITE_ONLY, 0, 8));
        bytes[4] = (byte) 0xc0;
        peer.send(bytes);
        peer.expect("ACK 0");
    }

    @Test
    void aDatagramLongerThanAnyPacketIsMalformed() throws Exception {
        peer.send(Arrays.copyOf(peer.sealed(packet(Opcode.WRITE_ONLY, 0, 8)), 60_000));

        assertThat(fixture.counted("malformed")).isOne();
        assertUntouched();
    }

    @Test
    void aConnectedQpListensOnlyToItsPeer() throws Exception {
        Endpoint other = fixture.end(QpType.RC);
        other.bringUp(fixture.gid(), other.qp.qpNum(), TestDevice.USUAL);
        peer.send(peer.packet(other, Opcode.WRITE_ONLY, 0, 8));

        assertThat(fixture.counted("wrong_source")).isOne();
        assertThat(other.bytes(0, 4096)).containsOnly(0);
    }

    @ParameterizedTest
    @CsvSource({
        "WRITE_ONLY, 8, 7, 0x61",
        "WRITE_ONLY, 8, 9, 0x61",
        "WRITE_ONLY, 8, -1, 0x61",
        "WRITE_ONLY, 260, 260, 0x61",
        "WRITE_FIRST, 252, 600, 0x61",
        "WRITE_FIRST, 256, 256, 0x61",
        "WRITE_FIRST, 256, 4097, 0x62",
        "READ_REQUEST, 0, -1, 0x61",
        "READ_REQUEST, 0, 4097, 0x62",
        "SEND_FIRST, 8, 0, 0x61",
        "SEND_MIDDLE, 256, 0, 0x61",
        "WRITE_LAST, 8, 0, 0x61",
        "RESERVED, 0, 0, 0x61"
    })
    void aLyingLengthOrAnOpcodeOutOfPlaceIsNakedAndStopsTheQp(
            Opcode opcode, int payload, int dmaLength, String syndrome) throws Exception {
        end.receive(1, end.sge(0, 4096));
        Packet packet = packet(opcode, 0, payload);
        packet.dmaLength = dmaLength;
        peer.send(packet);

        peer.expect("NAK " + syndrome + " 0");
        end.expect("1 WR_FLUSH_ERR");
        assertThat(fixture.events()).hasSize(1);
        assertThat(end.bytes(0, 4096)).containsOnly(0);
    }

    @Test
    void aWriteCannotRunPastTheLengthThatItAnnounced() throws Exception {
        Packet first = packet(Opcode.WRITE_FIRST, 0, 256);
        first.dmaLength = 260;
        peer.send(first);
        peer.send(packet(Opcode.WRITE_LAST, 1, 256));

        peer.expect("ACK 0", "NAK 0x61 1");
        assertThat(end.bytes(256, 256)).containsOnly(0);
    }

    @ParameterizedTest
    @CsvSource({
        "READ_RESPONSE_ONLY, 12, LOC_LEN_ERR",
        "READ_RESPONSE_FIRST, 256, BAD_RESP_ERR",
        "ATOMIC_ACK, 0, BAD_RESP_ERR"
    })
    void aResponseThatDoesNotFitItsReadFailsIt(Opcode opcode, int payload, WcStatus status) throws Exception {
        end.post(end.wr(1, WrOpcode.RDMA_READ, 0, 8).withRemote(end.at(0)));
        peer.send(packet(opcode, 0, payload));

        end.expect("1 " + status);
        assertThat(end.bytes(0, 4096)).containsOnly(0);
    }

    @Test
    void anAckForWhatWasNeverSentCompletesNothing() throws Exception {
        end.post(end.send(1, 8));
        peer.send(packet(Opcode.ACK, 1, 0));

        end.expect();
        assertThat(fixture.counted("unexpected_response")).isOne();
    }

    /** Nothing was answered or stored, and the QP still takes its first packet. */
    private void assertUntouched() throws Exception {
        peer.expect();
        assertThat(end.bytes(0, 4096)).containsOnly(0);
        peer.send(packet(Opcode.WRITE_ONLY, 0, 8));
        peer.expect("ACK 0");
        assertThat(end.bytes(0, 8)).containsOnly(0x5a);
    }
}
