package io.qpkit.internal.kit.trace;

import static io.qpkit.internal.kit.trace.TraceText.infiniband;
import static io.qpkit.internal.kit.trace.TraceText.roce;
import static io.qpkit.internal.kit.trace.TraceText.said;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DatagramsTest {
    private static final int QKEY_MASK = 0x40;
    private static final String RIGHT = "remote_qpn=18 length=64 remote_qkey=0x22";
    private static final String WRONG = "remote_qpn=18 length=64 remote_qkey=0x33";
    private static final String OWN = "remote_qpn=18 length=64 remote_qkey=0x80000000";

    /** QP 17 can send to QP 18, whose Q_Key is 0x22. */
    private static TraceText both(long sendersQkey) {
        return roce(1).withData()
                .datagramQp(17, sendersQkey)
                .datagramQp(18, 0x22)
                .addressHandle(1);
    }

    private static TraceText sender(TraceText host, int to) {
        return host.withData().datagramQp(17, 0x11).addressHandle(to).at(100).send(17, 1, WRONG);
    }

    private static TraceText receiver(TraceText host) {
        return host.withData().datagramQp(18, 0x22).at(200);
    }

    private static String atExit(TraceText... processes) throws Exception {
        for (TraceText process : processes) {
            process.line("exit");
        }
        return said(processes);
    }

    @Test
    void aWrongQkeyIsNamed() throws Exception {
        assertThat(atExit(both(0x11).send(17, 1, WRONG)))
                .startsWith("MISMATCH")
                .contains("remote_qkey 0x33 and the receiver has Q_Key 0x22");
        assertThat(atExit(both(0x11).send(17, 1, RIGHT))).isEmpty();
    }

    @Test
    void theReceiverIsFoundInAnotherTraceOnEitherLinkLayer() throws Exception {
        assertThat(atExit(sender(roce(1), 2), receiver(roce(2)))).startsWith("MISMATCH");
        assertThat(atExit(receiver(infiniband(9)), sender(infiniband(4), 9))).startsWith("MISMATCH");
        assertThat(atExit(sender(roce(1), 3), receiver(roce(2)))).isEmpty();
        assertThat(atExit(receiver(infiniband(9)), sender(infiniband(4), 8))).isEmpty();
    }

    @Test
    void theHighBitIsWrongOnlyIfNeitherReadingOfItFits() throws Exception {
        assertThat(atExit(both(0x11).send(17, 1, OWN))).contains("the sender's own Q_Key, 0x11");
        assertThat(atExit(both(0x22).send(17, 1, OWN))).isEmpty();
        assertThat(atExit(both(0x11).modify(18, 3, QKEY_MASK, "qkey=2147483648").send(17, 1, OWN)))
                .doesNotContain("wrong Q_Key");
    }

    @Test
    void aQkeyThatIsSetLaterMayFitAndOneThatWasReplacedDoesNot() throws Exception {
        assertThat(atExit(both(0x11).send(17, 1, WRONG).modify(18, 3, QKEY_MASK, "qkey=51")))
                .isEmpty();
        TraceText changed = both(0x11).send(17, 1, RIGHT).modify(18, 3, QKEY_MASK, "qkey=51");
        assertThat(said(changed)).isEmpty();
        assertThat(atExit(changed.send(17, 2, RIGHT))).contains("wr_id=2", "0x22 and the receiver has Q_Key 0x33");
    }

    @Test
    void aDatagramThatMayHaveGoneElsewhereIsNoFinding() throws Exception {
        assertThat(atExit(both(0x11).addressHandle(7).send(17, 1, WRONG))).isEmpty();
        assertThat(atExit(both(0x11).line("destroy_qp id=18 err=0").send(17, 1, WRONG)))
                .isEmpty();
        assertThat(atExit(sender(roce(1), 2), receiver(roce(2).at(150)))).isEmpty();
        assertThat(atExit(sender(roce(1), 2), receiver(roce(2)), receiver(roce(2))))
                .isEmpty();
        assertThat(atExit(both(0x11)
                        .receive(17, 5, 104)
                        .line("completion cq=3 qp=17 all=1 qp_num=17 wr_id=5 status=0 opcode=128")
                        .send(17, 1, WRONG)))
                .isEmpty();
    }

    @Test
    void aSendThatIsTakenBackIsNoFinding() throws Exception {
        assertThat(atExit(both(0x11).send(17, 1, WRONG).line("wr_abort qp=17 undone=1")))
                .isEmpty();
        assertThat(atExit(both(0x11).send(17, 1, WRONG).send(17, 2, WRONG).line("wr_abort qp=17 undone=1")))
                .startsWith("MISMATCH");
    }

    @Test
    void aReceiverWhoseTraceBreaksOffGetsANote() throws Exception {
        assertThat(said(sender(roce(1), 2), receiver(roce(2))))
                .startsWith("NOTE")
                .contains("wrong Q_Key");
    }

    @Test
    void aReceiveWithoutRoomForTheGrhIsNamed() throws Exception {
        assertThat(atExit(both(0x11).receive(18, 5, 103).send(17, 1, RIGHT)))
                .startsWith("MISMATCH")
                .contains("needs 104 bytes, 40 for the GRH and 64 for the message", "was given has 103");
        assertThat(atExit(both(0x11).receive(18, 5, 104).send(17, 1, RIGHT))).isEmpty();
    }

    @Test
    void aShortReceiveIsNoFindingIfALongerOneMayTakeTheDatagram() throws Exception {
        assertThat(atExit(both(0x11).receive(18, 5, 64).send(17, 1, RIGHT).receive(18, 6, 104)))
                .isEmpty();
        TraceText withoutData = roce(2).datagramQp(18, 0x33).receive(18, 5, 64).at(200);
        assertThat(atExit(sender(roce(1), 2), withoutData)).isEmpty();
    }
}
