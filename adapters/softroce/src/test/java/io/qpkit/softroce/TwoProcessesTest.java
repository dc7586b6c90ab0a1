package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WrOpcode;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Scanner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TwoProcessesTest {
    private static final int BYTES = 1 << 20;
    private static final QpAttr ATTR =
            TestDevice.USUAL.with(QpField.PATH_MTU, Mtu.MTU_4096.code()).with(QpField.TIMEOUT, 16);

    /** The other process. It echoes one SEND, and then makes no call at all until its input ends. */
    public static void main(String[] args) throws Exception {
        try (TestDevice fixture = TestDevice.open("soft-udp")) {
            Endpoint end = fixture.end(QpType.RC, BYTES);
            end.bringUp(new Gid(0, Long.parseLong(args[0])), Integer.parseInt(args[1]), ATTR);
            end.receive(1, end.sge(0, BYTES));
            System.out.println(fixture.gid().low() + " " + end.qp.qpNum() + " " + end.mr.addr() + " " + end.mr.rkey());
            end.post(end.send(2, end.next().byteLen()));
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    @Test
    void twoProcessesExchangeDataUntilOneEnds() throws Exception {
        try (TestDevice fixture = TestDevice.open("soft-udp")) {
            Endpoint end = fixture.end(QpType.RC, 2 * BYTES);
            Process other = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-cp",
                            System.getProperty("java.class.path"),
                            getClass().getName(),
                            Long.toString(fixture.gid().low()),
                            Integer.toString(end.qp.qpNum()))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try (Scanner says = new Scanner(other.getInputStream(), StandardCharsets.UTF_8)) {
                end.bringUp(new Gid(0, says.nextLong()), says.nextInt(), ATTR);
                SendWr.Remote theirs = new SendWr.Remote(says.nextLong(), says.nextInt(), 1, 0);

                end.fill(1);
                end.receive(2, end.sge(BYTES, BYTES));
                end.post(end.send(1, 10_000));
                end.expect("1 SUCCESS", "2 SUCCESS");
                assertThat(end.bytes(BYTES, 10_000)).isEqualTo(end.bytes(0, 10_000));

                end.fill(2);
                end.post(
                        end.wr(3, WrOpcode.RDMA_WRITE, 0, BYTES).withRemote(theirs),
                        end.wr(4, WrOpcode.RDMA_READ, BYTES, BYTES).withRemote(theirs));
                end.expect("3 SUCCESS", "4 SUCCESS");
                assertThat(end.bytes(BYTES, BYTES)).isEqualTo(end.bytes(0, BYTES));

                end.post(
                        end.wr(5, WrOpcode.ATOMIC_FETCH_AND_ADD, 8, 8).withRemote(theirs),
                        end.wr(6, WrOpcode.ATOMIC_FETCH_AND_ADD, 8, 8).withRemote(theirs));
                end.expect("5 SUCCESS", "6 SUCCESS");
                assertThat(end.memory.getLong(8)).isEqualTo(end.memory.getLong(0) + 1);

                other.getOutputStream().close();
                assertThat(other.waitFor()).isZero();
                end.moveTo(QpState.SQD);
                fixture.device.modifyQp(end.qp, QpAttr.EMPTY.with(QpField.TIMEOUT, 8), AttrMask.of(Attr.TIMEOUT));
                end.moveTo(QpState.RTS);
                end.post(end.send(7, 8));
                end.expect("7 RETRY_EXC_ERR");
            } finally {
                other.destroyForcibly();
            }
        }
    }
}
