package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.peer;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.region;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.size;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.unsignaled;
import static io.qpkit.internal.kit.suite.Steps.up;
import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.kit.scenario.KeyChoice;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Messages that succeed: each opcode at the lengths where segmentation changes, lists, inline data, signaling and fences. */
final class DataCases {
    private static final List<Size> WITHIN_A_PACKET = List.of(
            Size.of(0),
            Size.of(1),
            Size.of(2),
            Size.of(3),
            Size.of(64),
            size(Size.Base.MTU, -1),
            size(Size.Base.MTU, 0));
    private static final List<Size> SEGMENTED =
            List.of(size(Size.Base.MTU, 1), Size.of(2048), Size.of(3079), Size.of(70_001));
    private static final Step AMPLE = recv(B).sized(Keys.LENGTH, 4200);

    private DataCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : Catalogue.WITH_DATA_PATH) {
            for (WrOpcode opcode : opcodes(type)) {
                opcode(catalogue, type, opcode);
            }
            signaling(catalogue, type);
        }
        for (QpType type : List.of(QpType.RC, QpType.UC)) {
            for (Mtu mtu : Mtu.values()) {
                catalogue.add(
                        Catalogue.id("data", type, mtu),
                        "Messages of several packets at a path MTU of " + mtu.bytes(),
                        ScenarioBuilder.pair(type)
                                .then(
                                        up(A).with(QpField.PATH_MTU, mtu.code()),
                                        up(B).with(QpField.PATH_MTU, mtu.code()),
                                        recv(B).sized(Keys.LENGTH, 9000),
                                        send(A).sized(Keys.LENGTH, 9000),
                                        send(A, WrOpcode.RDMA_WRITE).sized(Keys.LENGTH, 8192))
                                .when(
                                        type == QpType.RC,
                                        send(A, WrOpcode.RDMA_READ).sized(Keys.LENGTH, 8193)));
            }
        }
        for (WrOpcode opcode : List.of(WrOpcode.RDMA_WRITE, WrOpcode.RDMA_READ)) {
            catalogue.add(
                    Catalogue.id("data/rc", opcode, "1-mib"),
                    opcode + " of 1 MiB",
                    ScenarioBuilder.connected(QpType.RC).then(send(A, opcode).sized(Keys.LENGTH, 1 << 20)));
        }
        atomics(catalogue);
        ordering(catalogue);
    }

    /** Those that carry a message of any length. */
    static List<WrOpcode> opcodes(QpType type) {
        List<WrOpcode> all = List.of(
                WrOpcode.SEND,
                WrOpcode.SEND_WITH_IMM,
                WrOpcode.RDMA_WRITE,
                WrOpcode.RDMA_WRITE_WITH_IMM,
                WrOpcode.RDMA_READ);
        return all.subList(0, type.isDatagram() ? 2 : type == QpType.UC ? 4 : 5);
    }

    private static void opcode(Catalogue catalogue, QpType type, WrOpcode opcode) {
        String prefix = Catalogue.id("data", type, opcode);
        String name = type + " " + opcode;
        Step send = send(A, opcode);
        for (Size length : type.isDatagram() ? WITHIN_A_PACKET : Seq.concat(WITHIN_A_PACKET, SEGMENTED)) {
            catalogue.add(
                    prefix + "/length-"
                            + length.toString().replace("+", "-plus-").replace("u-1", "u-less-1"),
                    name + " of " + length + " bytes",
                    ScenarioBuilder.connected(type)
                            .then(
                                    length.offset() > 4000 ? recv(B).with(Keys.LENGTH, length) : AMPLE,
                                    send.with(Keys.LENGTH, length)));
        }
        int length = type.isDatagram() ? 200 : 2500;
        Supplier<ScenarioBuilder> roomy = () -> ScenarioBuilder.of(
                        qp(A, type).with(Keys.MAX_SEND_SGE, 3), peer(type).with(Keys.MAX_RECV_SGE, 3))
                .connect();
        Step exact = recv(B).sized(Keys.LENGTH, length + (type.isDatagram() ? GRH_BYTES : 0));
        catalogue.add(
                prefix + "/gather-3-scatter-2",
                name + " from three entries into two",
                roomy.get()
                        .then(
                                exact.sized(Keys.SGES, 2),
                                send.sized(Keys.LENGTH, length).sized(Keys.SGES, 3)));
        catalogue.add(
                prefix + "/gather-2-scatter-3",
                name + " from two entries into three",
                roomy.get()
                        .then(
                                exact.sized(Keys.SGES, 3),
                                send.sized(Keys.LENGTH, length).sized(Keys.SGES, 2)));
        Size most = size(Size.Base.MAX_SGE, 0);
        catalogue.add(
                prefix + "/gather-8-scatter-8",
                name + " between lists of eight entries or more",
                ScenarioBuilder.of(
                                qp(A, type).with(Keys.MAX_SEND_SGE, 8),
                                peer(type).with(Keys.MAX_RECV_SGE, 8))
                        .connect()
                        .then(
                                exact.with(Keys.SGES, most),
                                send.sized(Keys.LENGTH, length).with(Keys.SGES, most)));
        for (int index = 0; index < 3; index++) {
            catalogue.add(
                    prefix + "/empty-entry-" + index,
                    name + " whose entry " + index + " of three has no bytes",
                    roomy.get()
                            .then(
                                    exact,
                                    send.sized(Keys.LENGTH, length)
                                            .sized(Keys.SGES, 2)
                                            .with(Keys.EMPTY_SGE, index)));
        }
        catalogue.add(
                prefix + "/empty-entry-only",
                name + " whose one entry has no bytes",
                ScenarioBuilder.connected(type)
                        .then(recv(B), send.sized(Keys.LENGTH, 0).with(Keys.EMPTY_SGE, 0)));
        if (opcode == WrOpcode.SEND_WITH_IMM || opcode == WrOpcode.RDMA_WRITE_WITH_IMM) {
            catalogue.add(
                    prefix + "/immediate-extremes",
                    name + " with no bit set and with all, and a plain send after it",
                    ScenarioBuilder.connected(type)
                            .then(
                                    times(3, recv(B)),
                                    send.with(Keys.IMM_DATA, 0L),
                                    send.with(Keys.IMM_DATA, 0xffff_ffffL),
                                    send(A)));
        }
        catalogue.add(
                prefix + "/unaligned",
                name + " between odd addresses",
                ScenarioBuilder.connected(type)
                        .then(
                                recv(B).with(Keys.OFFSET, 5),
                                send.with(Keys.OFFSET, 3)
                                        .with(Keys.REMOTE_OFFSET, 1)
                                        .sized(Keys.LENGTH, 33)));
        catalogue.add(
                prefix + "/unsignaled",
                name + " without a completion of its own",
                ScenarioBuilder.connected(type).then(times(2, recv(B)), unsignaled(send), send));
        if (opcode != WrOpcode.RDMA_READ) {
            catalogue.add(
                    prefix + "/from-read-only",
                    name + " from a region without LOCAL_WRITE",
                    ScenarioBuilder.connected(type)
                            .then(region("r", A).with(Keys.ACCESS, Set.of()), recv(B), send.with(Keys.MR, "r")));
            Supplier<ScenarioBuilder> inlining =
                    () -> ScenarioBuilder.of(qp(A, type).with(Keys.MAX_INLINE_DATA, 64), peer(type))
                            .connect();
            Step inline = send.with(Keys.INLINE, true).with(Keys.LENGTH, size(Size.Base.MAX_INLINE_DATA, 0));
            catalogue.add(
                    prefix + "/inline",
                    name + " of max_inline_data bytes inline, with a key that names nothing",
                    inlining.get().then(AMPLE, inline.with(Keys.LKEY, KeyChoice.BAD)));
            catalogue.add(
                    prefix + "/inline-list",
                    name + " inline from two buffers",
                    inlining.get().then(AMPLE, inline.sized(Keys.SGES, 2)));
            catalogue.add(
                    prefix + "/inline-buffer-reused",
                    name + " inline from a buffer that is overwritten before it is sent",
                    inlining.get()
                            .then(
                                    region("r", A),
                                    AMPLE,
                                    bring(A, QpState.SQD),
                                    inline.with(Keys.MR, "r"),
                                    Step.of(Verb.STORE, "r"),
                                    up(A)));
        }
    }

    private static void signaling(Catalogue catalogue, QpType type) {
        String prefix = Catalogue.id("data", type);
        catalogue.add(
                prefix + "/sig-all",
                "sq_sig_all signals every send",
                ScenarioBuilder.of(qp(A, type).with(Keys.SQ_SIG_ALL, true), peer(type))
                        .connect()
                        .then(times(2, recv(B)), unsignaled(send(A)), send(A)));
        catalogue.add(
                prefix + "/in-order",
                "Eight messages, of which every other is signaled",
                ScenarioBuilder.connected(type).then(times(8, recv(B)), times(4, chain(unsignaled(send(A)), send(A)))));
        catalogue.add(
                prefix + "/both-ways",
                "Messages that cross",
                ScenarioBuilder.connected(type)
                        .then(times(2, recv(A)), times(2, recv(B)), send(A), send(B), send(A), send(B)));
        catalogue.add(
                prefix + "/wide-wr-id",
                "A wr_id keeps all 64 bits",
                ScenarioBuilder.connected(type)
                        .then(
                                recv(B).with(Keys.WR_ID, -1L),
                                send(A).with(Keys.WR_ID, 0x8000_0001_0000_0000L),
                                recv(A).with(Keys.WR_ID, 0xfedc_ba98_7654_3210L),
                                modify(A, QpState.ERR)));
        catalogue.add(
                prefix + "/one-cq",
                "Four queues on one CQ",
                ScenarioBuilder.of(
                                qp(A, type).with(Keys.SEND_CQ, "cq").with(Keys.RECV_CQ, "cq"),
                                peer(type).with(Keys.SEND_CQ, "cq").with(Keys.RECV_CQ, "cq"))
                        .connect()
                        .then(times(2, recv(A)), times(2, recv(B)), send(A), send(B))
                        .poll("cq")
                        .then(modify(A, QpState.ERR)));
        catalogue.add(
                prefix + "/empty-receive",
                "A message of no bytes into the least receive",
                ScenarioBuilder.connected(type)
                        .then(
                                recv(B).sized(Keys.LENGTH, type.isDatagram() ? GRH_BYTES : 0),
                                send(A).sized(Keys.LENGTH, 0)));
    }

    private static void atomics(Catalogue catalogue) {
        Step swap =
                send(A, WrOpcode.ATOMIC_CMP_AND_SWP).with(Keys.REMOTE_MR, "r").with(Keys.SWAP, 0x1122_3344_5566_7788L);
        Step add = send(A, WrOpcode.ATOMIC_FETCH_AND_ADD).with(Keys.REMOTE_MR, "r");
        Supplier<ScenarioBuilder> word = () -> ScenarioBuilder.connected(QpType.RC)
                .then(region("r", B), Step.of(Verb.STORE, "r").with(Keys.VALUE, 0x0102_0304_ffff_ffffL));
        catalogue.add(
                "data/rc/atomic/swap-equal",
                "Compare-and-swap that finds its value",
                word.get().then(swap.with(Keys.COMPARE_ADD, 0x0102_0304_ffff_ffffL)));
        catalogue.add(
                "data/rc/atomic/swap-unequal",
                "Compare-and-swap whose value differs in the high half",
                word.get().then(swap.with(Keys.COMPARE_ADD, 0xffff_ffffL)));
        catalogue.add(
                "data/rc/atomic/add-carries",
                "Fetch-and-add that carries into the high half",
                word.get().then(add));
        catalogue.add(
                "data/rc/atomic/add-wraps",
                "Fetch-and-add past 2^64",
                word.get().then(add.with(Keys.COMPARE_ADD, -2L)));
        catalogue.add(
                "data/rc/atomic/many",
                "More atomics than the read depth, each carried out once",
                word.get().then(times(5, chain(unsignaled(add), add))));
        catalogue.add(
                "data/rc/atomic/long-buffer",
                "An atomic whose own buffer has 16 bytes",
                word.get().then(add.sized(Keys.LENGTH, 16)));
        catalogue.add(
                "data/rc/atomic/misaligned-buffer",
                "An atomic whose own buffer is at an odd address",
                word.get().then(add.with(Keys.OFFSET, 3)));
        catalogue.add(
                "data/rc/atomic/last-word",
                "An atomic on the last word of a region",
                word.get().then(add.with(Keys.REMOTE_OFFSET, 4088)));
    }

    private static void ordering(Catalogue catalogue) {
        Step read = send(A, WrOpcode.RDMA_READ)
                .with(Keys.MR, "near")
                .with(Keys.REMOTE_MR, "far")
                .sized(Keys.LENGTH, 4096);
        Step write = send(A, WrOpcode.RDMA_WRITE).with(Keys.REMOTE_MR, "far").sized(Keys.LENGTH, 4096);
        Step forward = send(A).with(Keys.MR, "near").with(Keys.FENCE, true).sized(Keys.LENGTH, 4096);
        Supplier<ScenarioBuilder> regions =
                () -> ScenarioBuilder.connected(QpType.RC).then(region("near", A), region("far", B), AMPLE);
        catalogue.add(
                "data/rc/fence/send-after-read",
                "A fenced send carries what the read before it fetched",
                regions.get().then(chain(read, forward)));
        catalogue.add(
                "data/rc/fence/send-after-atomic",
                "A fenced send carries what the atomic before it fetched",
                regions.get().then(chain(send(A, WrOpcode.ATOMIC_FETCH_AND_ADD).with(Keys.MR, "near"), forward)));
        catalogue.add(
                "data/rc/fence/write-after-read",
                "A fenced write does not overtake a read of the same bytes",
                regions.get().then(chain(read, write.with(Keys.FENCE, true))));
        catalogue.add(
                "data/rc/order/read-after-write",
                "A read sees the write before it",
                regions.get().then(chain(write, read)));
        catalogue.add(
                "data/rc/order/write-after-write",
                "The later of two writes stays",
                regions.get().then(chain(write, write)));
        for (int depth : List.of(1, 2)) {
            catalogue.add(
                    "data/rc/order/reads-at-depth-" + depth,
                    "Six reads at a depth of " + depth,
                    ScenarioBuilder.pair(QpType.RC)
                            .then(
                                    up(A).with(QpField.MAX_RD_ATOMIC, depth),
                                    up(B).with(QpField.MAX_DEST_RD_ATOMIC, depth),
                                    chain(Collections.nCopies(
                                            6, send(A, WrOpcode.RDMA_READ).sized(Keys.LENGTH, 1500)))));
        }
    }
}
