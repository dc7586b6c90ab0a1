package io.qpkit.softroce;

import io.qpkit.softroce.internal.packet.Opcode;
import io.qpkit.softroce.internal.packet.Packet;
import io.qpkit.verbs.QpType;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Tests in which an RC QP of {@code soft-udp} gets exactly the packets that the test makes. */
abstract class ScriptedPeerFixture {
    TestDevice fixture;
    ScriptedPeer peer;
    Endpoint end;

    @BeforeEach
    void open() throws Exception {
        fixture = TestDevice.open("soft-udp");
        peer = new ScriptedPeer(fixture);
        end = fixture.end(QpType.RC);
        peer.adopt(end);
    }

    @AfterEach
    void close() throws IOException {
        peer.close();
        fixture.close();
    }

    Packet packet(Opcode opcode, int packetsAfterFirst, int payloadLength) {
        return peer.packet(end, opcode, packetsAfterFirst, payloadLength);
    }
}
