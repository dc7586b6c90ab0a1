package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The members and the order of completions. */
final class CompletionFaults {
    private CompletionFaults() {}

    static List<Injection> all() {
        return List.of(
                new Injection(
                        "wr-id-cut-to-32-bits",
                        "A receive's wr_id loses its high half.",
                        "completion.posted",
                        Taps.completions(
                                done -> done.receive() != null,
                                done -> done.withWrId(done.wc().wrId() & 0xffff_ffffL))),
                // After "RDMA/hns: Fix wrong WQE data when QP wraps around" and rdma-core's "libqedr: fix SQ/RQ wrap
                // bug".
                new Injection(
                        "completes-twice-at-wrap",
                        "The send with which the queue's ring wraps round completes twice.",
                        "completion.once",
                        Taps.replacing(
                                done -> done.is(WcStatus.SUCCESS)
                                        && done.send() != null
                                        && done.send().index()
                                                == done.qp().handle().cap().maxSendWr(),
                                done -> List.of(done, done))),
                new Injection(
                        "send-overtakes-read",
                        "A send or write completes ahead of the read before it.",
                        "completion.in-order",
                        Taps.swapping((first, second) -> first.qp().equals(second.qp())
                                && first.succeeded(WcOpcode.RDMA_READ)
                                && (second.succeeded(WcOpcode.SEND) || second.succeeded(WcOpcode.RDMA_WRITE)))),
                new Injection(
                        "unsignaled-read-completes",
                        "An RDMA read completes whether it is signaled or not.",
                        "completion.unsignaled",
                        Taps.sends((qp, wr) -> wr.opcode() == WrOpcode.RDMA_READ
                                ? wr.withFlags(Stream.concat(wr.flags().stream(), Stream.of(SendFlag.SIGNALED))
                                        .collect(Collectors.toSet()))
                                : wr)),
                new Injection(
                        "sig-all-ignored-on-ud",
                        "A UD QP ignores sq_sig_all.",
                        "ops.send.processed",
                        Taps.losing(done -> done.qp().type() == QpType.UD
                                && done.is(WcStatus.SUCCESS)
                                && done.send() != null
                                && !done.send().wr().has(SendFlag.SIGNALED))),
                // After "RDMA/irdma: Fix op_type reporting in CQEs".
                new Injection(
                        "write-imm-completes-as-recv",
                        "The receive that a write with immediate data takes has the opcode RECV.",
                        "completion.opcode",
                        Taps.completions(
                                done -> done.succeeded(WcOpcode.RECV_RDMA_WITH_IMM),
                                done -> done.withOpcode(WcOpcode.RECV))),
                new Injection(
                        "byte-len-of-last-packet",
                        "A UC receive's byte_len counts only the message's last packet.",
                        "completion.byte-len",
                        Taps.completions(
                                done -> done.qp().type() == QpType.UC
                                        && done.succeeded(WcOpcode.RECV)
                                        && done.wc().byteLen() > 0,
                                done -> done.withByteLen((done.wc().byteLen() - 1) % mtuBytes(done.qp()) + 1))),
                // After "RDMA/bnxt_re: Check cqe flags to know imm_data vs inv_irkey".
                new Injection(
                        "invalidate-flagged-as-immediate",
                        "The receive of a SEND_WITH_INV has WITH_IMM for WITH_INV.",
                        "completion.immediate",
                        Taps.completions(
                                done -> done.wc().flags().contains(WcFlag.WITH_INV),
                                done -> done.withFlags(Set.of(WcFlag.WITH_IMM)))),
                new Injection(
                        "zero-immediate-unflagged",
                        "Immediate data of 0 arrives without WITH_IMM.",
                        "completion.immediate",
                        Taps.sends((qp, wr) -> wr.opcode() == WrOpcode.SEND_WITH_IMM && wr.immData() == 0
                                ? Taps.as(WrOpcode.SEND, wr)
                                : wr)),
                // After rdma-core's "libqedr: fix bugs introduced in "sparse fixes"".
                new Injection(
                        "ud-immediate-byte-swapped",
                        "A datagram's immediate data is sent in the wrong byte order.",
                        "completion.immediate",
                        Taps.sends((qp, wr) ->
                                qp.type() == QpType.UD ? wr.withImmData(Integer.reverseBytes(wr.immData())) : wr)));
    }

    static int mtuBytes(TrackedQp qp) {
        return Mtu.ofCode(qp.asSet().get(QpField.PATH_MTU)).orElse(Mtu.MTU_4096).bytes();
    }
}
