package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.destroy;
import static io.qpkit.internal.kit.suite.Steps.impatient;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.region;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.size;
import static io.qpkit.internal.kit.suite.Steps.up;
import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.kit.scenario.KeyChoice;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A way to make one request of {@code a} meet an error, through verbs alone.
 *
 * @param setUp brings both QPs up and posts the receive that the request will find
 */
record FailingRequest(String name, String words, List<Step> setUp, Step request) {
    private static final Step CONNECT_A = up(A);
    private static final Step CONNECT_B = up(B);
    static final List<WrOpcode> ATOMICS = List.of(WrOpcode.ATOMIC_CMP_AND_SWP, WrOpcode.ATOMIC_FETCH_AND_ADD);

    static List<FailingRequest> on(QpType type) {
        List<FailingRequest> all = new ArrayList<>();
        List<WrOpcode> opcodes =
                type == QpType.RC ? Seq.concat(DataCases.opcodes(type), ATOMICS) : DataCases.opcodes(type);
        for (WrOpcode opcode : opcodes) {
            all.add(of(
                    opcode + "-bad-lkey",
                    opcode + " with an lkey that names nothing",
                    send(A, opcode).with(Keys.LKEY, KeyChoice.BAD)));
            if (opcode != WrOpcode.SEND && opcode != WrOpcode.SEND_WITH_IMM) {
                remote(all, opcode);
            }
        }
        local(all, type);
        receives(all, type);
        Seq.concat(DataCases.opcodes(QpType.RC), ATOMICS).stream()
                .filter(opcode -> !opcodes.contains(opcode))
                .forEach(opcode ->
                        all.add(of("opcode-" + opcode, opcode + ", which " + type + " lacks", send(A, opcode))));
        if (type.isDatagram()) {
            all.add(new FailingRequest(
                    "longer-than-mtu",
                    "A datagram longer than the MTU",
                    List.of(CONNECT_A, CONNECT_B, recv(B).sized(Keys.LENGTH, 4200)),
                    send(A).with(Keys.LENGTH, size(Size.Base.MTU, 1))));
        }
        if (type == QpType.RC) {
            reliable(all);
        }
        return all;
    }

    private static void local(List<FailingRequest> all, QpType type) {
        Step fromRegion = send(A).with(Keys.MR, "r");
        all.add(of(
                "send-second-lkey-bad",
                "A send whose second entry has a bad lkey",
                send(A).sized(Keys.SGES, 2).with(Keys.LKEY, KeyChoice.BAD)));
        all.add(of(
                "send-past-region",
                "A send that ends one byte past its region",
                fromRegion.with(Keys.OFFSET, 4081),
                region("r", A)));
        all.add(of("send-other-pd", "A send from a region of another PD", fromRegion, region("r", "other")));
        all.add(of(
                "send-deregistered",
                "A send from a region that was deregistered",
                fromRegion,
                region("r", A),
                destroy("r")));
        if (type == QpType.RC) {
            all.add(of(
                    "read-into-read-only",
                    "A read into a region without LOCAL_WRITE",
                    send(A, WrOpcode.RDMA_READ).with(Keys.MR, "r").sized(Keys.LENGTH, 80),
                    region("r", A).with(Keys.ACCESS, Set.of())));
            all.add(of(
                    "read-leaves-region",
                    "A read whose last packet lands past its region",
                    send(A, WrOpcode.RDMA_READ)
                            .with(Keys.MR, "r")
                            .with(Keys.OFFSET, 2000)
                            .sized(Keys.LENGTH, 2100),
                    region("r", A)));
        }
    }

    private static void remote(List<FailingRequest> all, WrOpcode opcode) {
        Step request = send(A, opcode);
        Step toRegion = request.with(Keys.REMOTE_MR, "r");
        boolean atomic = ATOMICS.contains(opcode);
        Access needed =
                atomic ? Access.REMOTE_ATOMIC : opcode == WrOpcode.RDMA_READ ? Access.REMOTE_READ : Access.REMOTE_WRITE;
        Set<Access> others = EnumSet.of(Access.REMOTE_WRITE, Access.REMOTE_READ);
        others.remove(needed);
        all.add(of(
                opcode + "-bad-rkey",
                opcode + " with an rkey that names nothing",
                request.with(Keys.RKEY, KeyChoice.BAD)));
        all.add(of(
                opcode + "-past-region",
                opcode + " that ends past its region",
                toRegion.with(Keys.REMOTE_OFFSET, atomic ? 4096 : 4081),
                region("r", B)));
        all.add(of(opcode + "-other-pd", opcode + " on a region of another PD", toRegion, region("r", "other")));
        all.add(of(
                opcode + "-deregistered",
                opcode + " on a region that was deregistered",
                toRegion,
                region("r", B),
                destroy("r")));
        all.add(of(
                opcode + "-region-forbids",
                opcode + " on a region without " + needed,
                toRegion,
                region("r", B).with(Keys.ACCESS, Seq.add(others, Access.LOCAL_WRITE))));
        all.add(new FailingRequest(
                opcode + "-qp-forbids",
                opcode + " on a QP without " + needed,
                List.of(CONNECT_A, CONNECT_B.with(QpField.QP_ACCESS_FLAGS, Access.bits(others)), recv(B)),
                request));
        if (atomic) {
            all.add(of(
                    opcode + "-misaligned",
                    opcode + " on an address that is no multiple of 8",
                    request.with(Keys.REMOTE_OFFSET, 4)));
        }
    }

    private static void receives(List<FailingRequest> all, QpType type) {
        int header = type.isDatagram() ? GRH_BYTES : 0;
        // mlx5 delivers up to 64 bytes through the CQE, and then nothing looks at the lkey.
        Step message = send(A).sized(Keys.LENGTH, 80);
        all.add(receiving(
                "recv-too-short",
                "A receive that is one byte short",
                send(A),
                recv(B).sized(Keys.LENGTH, header + 15)));
        all.add(receiving(
                "recv-bad-lkey",
                "A receive with an lkey that names nothing",
                message,
                recv(B).with(Keys.LKEY, KeyChoice.BAD)));
        all.add(receiving(
                "recv-read-only",
                "A receive in a region without LOCAL_WRITE",
                message,
                region("r", B).with(Keys.ACCESS, Set.of()),
                recv(B).with(Keys.MR, "r")));
        all.add(receiving(
                "recv-other-pd",
                "A receive in a region of another PD",
                message,
                region("r", "other"),
                recv(B).with(Keys.MR, "r")));
        if (!type.isDatagram()) {
            all.add(receiving(
                    "recv-too-short-last-packet",
                    "A receive that only the last packet overflows",
                    send(A).sized(Keys.LENGTH, 3000),
                    recv(B).sized(Keys.LENGTH, 2999)));
            all.add(receiving(
                    "recv-leaves-region",
                    "A receive that only the last packet takes past its region",
                    send(A).sized(Keys.LENGTH, 2100),
                    region("r", B),
                    recv(B).with(Keys.MR, "r").with(Keys.OFFSET, 2000).sized(Keys.LENGTH, 2100)));
        }
    }

    private static void reliable(List<FailingRequest> all) {
        Step read = send(A, WrOpcode.RDMA_READ);
        all.add(new FailingRequest(
                "peer-in-err",
                "A send to a QP in ERR",
                List.of(impatient(CONNECT_A), CONNECT_B, modify(B, QpState.ERR)),
                send(A)));
        all.add(new FailingRequest(
                "no-receive",
                "A send that finds no receive, with rnr_retry 1",
                List.of(CONNECT_A.with(QpField.RNR_RETRY, 1), CONNECT_B),
                send(A)));
        all.add(new FailingRequest(
                "psn-ahead",
                "A send whose PSN is ahead",
                List.of(impatient(CONNECT_A).with(QpField.SQ_PSN, 1010), CONNECT_B.with(QpField.RQ_PSN, 1000), recv(B)),
                send(A)));
        all.add(new FailingRequest(
                "no-responder-depth",
                "A read of a QP with max_dest_rd_atomic 0",
                List.of(CONNECT_A, CONNECT_B.with(QpField.MAX_DEST_RD_ATOMIC, 0), recv(B)),
                read));
        all.add(new FailingRequest(
                "atomic-no-responder-depth",
                "An atomic on a QP with max_dest_rd_atomic 0",
                List.of(CONNECT_A, CONNECT_B.with(QpField.MAX_DEST_RD_ATOMIC, 0), recv(B)),
                send(A, WrOpcode.ATOMIC_FETCH_AND_ADD)));
        all.add(new FailingRequest(
                "no-requester-depth",
                "A read by a QP with max_rd_atomic 0",
                List.of(CONNECT_A.with(QpField.MAX_RD_ATOMIC, 0), CONNECT_B, recv(B)),
                read));
        all.add(of(
                "invalidate-bad-key",
                "LOCAL_INV of a key that names nothing",
                send(A, WrOpcode.LOCAL_INV)
                        .with(Keys.MR, "r")
                        .with(Keys.RKEY, KeyChoice.BAD)
                        .with(Keys.FENCE, true),
                region("r", A)));
        all.add(of(
                "send-invalidate-bad-key",
                "SEND_WITH_INV of a key that names nothing",
                send(A, WrOpcode.SEND_WITH_INV).with(Keys.REMOTE_MR, "r").with(Keys.RKEY, KeyChoice.BAD),
                region("r", B)));
    }

    private static FailingRequest of(String name, String words, Step request, Step... more) {
        return new FailingRequest(
                name, words, Seq.concat(List.of(CONNECT_A, CONNECT_B, recv(B)), List.of(more)), request);
    }

    private static FailingRequest receiving(String name, String words, Step request, Step... more) {
        return new FailingRequest(name, words, Seq.concat(List.of(CONNECT_A, CONNECT_B), List.of(more)), request);
    }
}
