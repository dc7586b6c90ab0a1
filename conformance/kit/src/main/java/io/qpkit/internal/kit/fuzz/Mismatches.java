package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Ends that disagree: on their PSNs, on who is connected to whom, or on the path MTU. Each action has QPs of its own. */
record Mismatches(DeviceInfo device, Cast cast, Requests shapes) {
    private static final int FIRST_PSN = 0xfffffe;

    void act(Dice dice) {
        if (!device.qpTypes().contains(QpType.RC)) {
            return;
        }
        Role sender = new Role(Step.of(Verb.CREATE_QP, cast.newName("m")));
        String name = cast.newName("m");
        switch (dice.below(3)) {
            case 0 -> startOver(sender, receiver(sender, name, sender.name()), dice);
            case 1 -> unheard(sender, name, dice);
            default -> otherMtu(sender, receiver(sender, name, sender.name()), dice);
        }
        cast.add(sender.pollSends(), sender.peer.pollReceives(), Step.of(Verb.CHECK_MEMORY));
    }

    /** The requester alone is reset, and sends its reads and atomics again. */
    private void startOver(Role sender, Role receiver, Dice dice) {
        cast.add(up(sender), up(receiver));
        String target = shapes.region(
                receiver,
                device.has(Feature.ATOMICS)
                        ? Set.of(Access.LOCAL_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC)
                        : Set.of(Access.LOCAL_WRITE, Access.REMOTE_READ));
        List<WrOpcode> fetches = shapes.opcodes(QpType.RC).stream()
                .filter(opcode -> opcode == WrOpcode.RDMA_READ || Requests.isAtomic(opcode))
                .toList();
        Step post = Step.post(Stream.generate(() -> sender.step(Verb.POST_SEND)
                        .with(Keys.OPCODE, dice.among(fetches))
                        .with(Keys.REMOTE_MR, target))
                .limit(1L + dice.below(Math.min(2, device.limit(Limit.MAX_QP_RD_ATOM))))
                .toList());
        cast.add(
                post,
                sender.pollSends(),
                sender.to(Verb.MODIFY, QpState.RESET),
                Step.of(Verb.SETTLE),
                up(sender),
                post);
    }

    /** The receiver answers to a third QP, which stays in RESET. */
    private void unheard(Role sender, String name, Dice dice) {
        String third = cast.newName("m");
        Role receiver = receiver(sender, name, third);
        cast.add(
                Step.of(Verb.CREATE_QP, third).with(Keys.TYPE, QpType.RC).with(Keys.PEER, third),
                up(sender).with(QpField.MAX_RD_ATOMIC, 1),
                up(receiver),
                receiver.receive().with(Keys.COUNT, Size.of(4)));
        cast.add(Step.post(Stream.generate(
                        () -> sender.step(Verb.POST_SEND).with(Keys.OPCODE, dice.among(shapes.opcodes(QpType.RC))))
                .limit(1L + dice.below(3))
                .toList()));
        if (dice.oneIn(4)) {
            cast.add(sender.to(Verb.MODIFY, dice.of(QpState.ERR, QpState.RESET)));
        }
    }

    private void otherMtu(Role sender, Role receiver, Dice dice) {
        for (Role end : List.of(sender, receiver)) {
            cast.add(up(end).with(QpField.PATH_MTU, 1 + dice.below(Math.min(2, device.limit(Limit.ACTIVE_MTU)))));
        }
        cast.add(
                shapes.receive(receiver, true, dice),
                sender.step(Verb.POST_SEND)
                        .with(Keys.OPCODE, dice.of(WrOpcode.SEND, WrOpcode.RDMA_WRITE, WrOpcode.RDMA_WRITE_WITH_IMM))
                        .with(Keys.LENGTH, Size.of(dice.of(256, 257, 512, 513))));
    }

    /** Creates the sender and its receiver. */
    private Role receiver(Role sender, String name, String answersTo) {
        sender.peer = new Role(
                Step.of(Verb.CREATE_QP, name).with(Keys.TYPE, QpType.RC).with(Keys.PEER, answersTo));
        cast.add(sender.creation.with(Keys.TYPE, QpType.RC).with(Keys.PEER, name), sender.peer.creation);
        return sender.peer;
    }

    private static Step up(Role end) {
        return end.to(Verb.BRING, QpState.RTS)
                .with(QpField.SQ_PSN, FIRST_PSN)
                .with(QpField.RQ_PSN, FIRST_PSN)
                .with(QpField.RETRY_CNT, 1);
    }
}
