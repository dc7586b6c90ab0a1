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
record Mismatches(DeviceInfo device, ScenarioDraft draft, Requests generator) {
    private static final int FIRST_PSN = 0xfffffe;

    void act(Rng rng) {
        if (!device.qpTypes().contains(QpType.RC)) {
            return;
        }
        DraftQp sender = new DraftQp(Step.of(Verb.CREATE_QP, draft.newName("m")));
        String name = draft.newName("m");
        switch (rng.below(3)) {
            case 0 -> startOver(sender, receiver(sender, name, sender.name()), rng);
            case 1 -> answersElsewhere(sender, name, rng);
            default -> otherMtu(sender, receiver(sender, name, sender.name()), rng);
        }
        draft.add(sender.pollSends(), sender.peer.pollReceives(), Step.of(Verb.CHECK_MEMORY));
    }

    /** The requester alone is reset, and sends its reads and atomics again. */
    private void startOver(DraftQp sender, DraftQp receiver, Rng rng) {
        draft.add(up(sender), up(receiver));
        String target = generator.region(
                receiver,
                device.has(Feature.ATOMICS)
                        ? Set.of(Access.LOCAL_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC)
                        : Set.of(Access.LOCAL_WRITE, Access.REMOTE_READ));
        List<WrOpcode> fetches = generator.opcodes(QpType.RC).stream()
                .filter(opcode -> opcode == WrOpcode.RDMA_READ || Requests.isAtomic(opcode))
                .toList();
        Step post = Step.post(Stream.generate(() -> sender.step(Verb.POST_SEND)
                        .with(Keys.OPCODE, rng.among(fetches))
                        .with(Keys.REMOTE_MR, target))
                .limit(1L + rng.below(Math.min(2, device.limit(Limit.MAX_QP_RD_ATOM))))
                .toList());
        draft.add(
                post,
                sender.pollSends(),
                sender.to(Verb.MODIFY, QpState.RESET),
                Step.of(Verb.SETTLE),
                up(sender),
                post);
    }

    /** The receiver answers to a third QP, which stays in RESET. */
    private void answersElsewhere(DraftQp sender, String name, Rng rng) {
        String third = draft.newName("m");
        DraftQp receiver = receiver(sender, name, third);
        draft.add(
                Step.of(Verb.CREATE_QP, third).with(Keys.TYPE, QpType.RC).with(Keys.PEER, third),
                up(sender).with(QpField.MAX_RD_ATOMIC, 1),
                up(receiver),
                receiver.receive().with(Keys.COUNT, Size.of(4)));
        draft.add(Step.post(Stream.generate(
                        () -> sender.step(Verb.POST_SEND).with(Keys.OPCODE, rng.among(generator.opcodes(QpType.RC))))
                .limit(1L + rng.below(3))
                .toList()));
        if (rng.oneIn(4)) {
            draft.add(sender.to(Verb.MODIFY, rng.of(QpState.ERR, QpState.RESET)));
        }
    }

    private void otherMtu(DraftQp sender, DraftQp receiver, Rng rng) {
        for (DraftQp end : List.of(sender, receiver)) {
            draft.add(up(end).with(QpField.PATH_MTU, 1 + rng.below(Math.min(2, device.limit(Limit.ACTIVE_MTU)))));
        }
        draft.add(
                generator.receive(receiver, true, rng),
                sender.step(Verb.POST_SEND)
                        .with(Keys.OPCODE, rng.of(WrOpcode.SEND, WrOpcode.RDMA_WRITE, WrOpcode.RDMA_WRITE_WITH_IMM))
                        .with(Keys.LENGTH, Size.of(rng.of(256, 257, 512, 513))));
    }

    /** Creates the sender and its receiver. */
    private DraftQp receiver(DraftQp sender, String name, String answersTo) {
        sender.peer = new DraftQp(
                Step.of(Verb.CREATE_QP, name).with(Keys.TYPE, QpType.RC).with(Keys.PEER, answersTo));
        draft.add(sender.creation.with(Keys.TYPE, QpType.RC).with(Keys.PEER, name), sender.peer.creation);
        return sender.peer;
    }

    private static Step up(DraftQp end) {
        return end.to(Verb.BRING, QpState.RTS)
                .with(QpField.SQ_PSN, FIRST_PSN)
                .with(QpField.RQ_PSN, FIRST_PSN)
                .with(QpField.RETRY_CNT, 1);
    }
}
