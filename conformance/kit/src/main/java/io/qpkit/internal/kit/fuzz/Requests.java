package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.scenario.KeyChoice;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Naming;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.Set;

/** Sound work requests of every shape. */
record Requests(DeviceInfo device, Cast cast) {
    private static final List<WrOpcode> OPCODES = List.of(
            WrOpcode.SEND,
            WrOpcode.SEND,
            WrOpcode.SEND_WITH_IMM,
            WrOpcode.RDMA_WRITE,
            WrOpcode.RDMA_WRITE_WITH_IMM,
            WrOpcode.RDMA_READ,
            WrOpcode.ATOMIC_CMP_AND_SWP,
            WrOpcode.ATOMIC_FETCH_AND_ADD);
    private static final Size AMPLE = Size.of(4200);
    private static final Size ALL_ENTRIES = new Size(Size.Base.MAX_SGE, 0);

    Step send(Role from, Dice dice) {
        WrOpcode opcode = dice.among(opcodes(from.type()));
        Step request = dice.maybe(8, from.step(Verb.POST_SEND), Keys.WR_ID, dice.word());
        request = opcode == WrOpcode.SEND ? request : request.with(Keys.OPCODE, opcode);
        request = dice.maybe(4, dice.maybe(3, request, Keys.SIGNALED, false), Keys.SOLICITED, true);
        if (isAtomic(opcode)) {
            return atomic(request, from, dice);
        }
        if (opcode == WrOpcode.SEND_WITH_IMM || opcode == WrOpcode.RDMA_WRITE_WITH_IMM) {
            request = dice.maybe(2, request, Keys.IMM_DATA, dice.of(0L, 0xffff_ffffL, dice.word() >>> Integer.SIZE));
        }
        if (from.type() == QpType.UD) {
            request = dice.maybe(8, request, Keys.REMOTE_QKEY, dice.of(7L, 0x80000000L));
        }
        if (opcode != WrOpcode.RDMA_READ && from.creation.has(Keys.MAX_INLINE_DATA) && dice.oneIn(3)) {
            Step inline = request.with(Keys.INLINE, true)
                    .with(Keys.LENGTH, new Size(Size.Base.MAX_INLINE_DATA, -dice.below(2)));
            return dice.maybe(3, scattered(inline, dice), Keys.LKEY, KeyChoice.BAD);
        }
        // A message of several packets that is cut off may hold a receive of an SRQ for ever.
        boolean onePacket = from.type().isDatagram() || from.peer.creation.has(Keys.SRQ);
        Size length = dice.of(
                Size.of(0),
                Size.of(1 + dice.below(200)),
                new Size(Size.Base.MTU, -dice.below(2)),
                onePacket ? Size.of(64) : dice.of(new Size(Size.Base.MTU, 1), Size.of(1025 + dice.below(3000))));
        request = dice.maybe(2, request, Keys.LENGTH, length);
        return dice.oneIn(6) ? request.with(Keys.EMPTY_SGE, dice.below(2)) : scattered(request, dice);
    }

    /** One that holds any of the sends; unless {@code ample}, only those that state no length. */
    Step receive(Role at, boolean ample, Dice dice) {
        return scattered(ample ? at.receive().with(Keys.LENGTH, AMPLE) : at.receive(), dice);
    }

    /** A new region in the QP's PD. */
    String region(Role owner, Set<Access> access) {
        String name = cast.newName("r");
        cast.add(Step.of(Verb.REG_MR, name)
                .with(Keys.PD, Naming.pd(owner.creation))
                .with(Keys.ACCESS, access));
        return name;
    }

    List<WrOpcode> opcodes(QpType type) {
        return OPCODES.subList(0, type.isDatagram() ? 3 : type == QpType.UC ? 5 : device.has(Feature.ATOMICS) ? 8 : 6);
    }

    static boolean isAtomic(WrOpcode opcode) {
        return opcode == WrOpcode.ATOMIC_CMP_AND_SWP || opcode == WrOpcode.ATOMIC_FETCH_AND_ADD;
    }

    /** Memory starts as noise, so a comparison holds only after a store. */
    private Step atomic(Step request, Role from, Dice dice) {
        long operand = dice.of(0L, -1L, 1L << Integer.SIZE, dice.word());
        if (dice.oneIn(2)) {
            return dice.maybe(2, request, Keys.COMPARE_ADD, operand);
        }
        String target = region(from.peer, Set.of(Access.LOCAL_WRITE, Access.REMOTE_ATOMIC));
        cast.add(Step.of(Verb.STORE, target).with(Keys.VALUE, operand));
        return request.with(Keys.REMOTE_MR, target)
                .with(Keys.COMPARE_ADD, operand)
                .with(Keys.SWAP, dice.word());
    }

    private static Step scattered(Step request, Dice dice) {
        return dice.maybe(3, request, Keys.SGES, dice.of(Size.of(2), ALL_ENTRIES));
    }
}
