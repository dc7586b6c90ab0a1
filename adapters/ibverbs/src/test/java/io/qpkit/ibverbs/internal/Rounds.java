package io.qpkit.ibverbs.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qpkit.verbs.Access;
import io.qpkit.verbs.Ah;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WrOpcode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** Opens a device, creates one of everything, posts, polls and closes, many times over. {@link SanitizerTest} runs it. */
final class Rounds {
    private static final ByteBuffer MEMORY = ByteBuffer.allocateDirect(64);

    private Rounds() {}

    public static void main(String[] args) throws Exception {
        round(false);
        long before = descriptors();
        int rounds = Integer.parseInt(args[0]);
        for (int i = 0; i < rounds; i++) {
            round(i % 2 == 1);
        }
        System.out.println(rounds + " rounds left " + (descriptors() - before) + " descriptors");
    }

    private static long descriptors() throws IOException {
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            return open.count();
        }
    }

    private static void round(boolean extended) throws Exception {
        try (Rig rig = new Rig("roce0", extended)) {
            Device device = rig.device;
            Mr mr = device.regMr(rig.pd, MEMORY, Set.of(Access.LOCAL_WRITE));
            Sge sge = new Sge(mr.addr(), 8, mr.lkey());
            Ah ah = device.createAh(rig.pd, new AhAttr(1, 1, 0, null));
            Srq srq = device.createSrq(rig.pd, 4, 1);
            Qp qp = rig.qp(QpType.UD, QpState.RTS);
            device.attachMcast(qp, Gid.ofIpv4(0xe0000001), 0);
            device.modifySrq(srq, OptionalInt.empty(), OptionalInt.of(1));
            device.reqNotifyCq(rig.cq, false);
            device.postSrqRecv(srq, List.of(new RecvWr(1, List.of(sge))));
            device.postRecv(qp, Collections.nCopies(300, new RecvWr(2, List.of(sge, sge))));
            SendWr send = SendWr.of(3, WrOpcode.SEND, List.of(sge, sge), SendFlag.INLINE)
                    .withUd(new SendWr.Datagram(ah, 1, 1));
            assertThatThrownBy(() -> device.postSend(qp, List.of(send, send.withSgList(List.of(sge, sge, sge, sge)))))
                    .isInstanceOf(VerbsException.class);
            assertThat(device.pollCq(rig.cq, 1000)).hasSize(301);
            assertThat(device.pollCqEvent()).isPresent();
            assertThat(device.pollAsyncEvent()).isPresent();
            assertThat(device.queryQp(qp).state()).contains(QpState.RTS);
            assertThat(device.querySrq(srq).srqLimit()).isOne();
            device.destroy(mr);
        }
    }
}
