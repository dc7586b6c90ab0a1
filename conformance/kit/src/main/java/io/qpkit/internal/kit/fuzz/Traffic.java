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
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The actions that post work requests. */
record Traffic(DeviceInfo device, Cast cast, Requests shapes) {

    private static final int MOST_UNPOLLED = 3;

    /** A sound request that finds a receive. */
    void transfer(Role from, Dice dice) {
        ready(from, dice, 5);
        Step request = shapes.send(from, dice);
        post(from, dice, List.of(request), true);
    }

    /** A request that may find no receive, no peer, or a QP that cannot send. */
    void send(Role from, Dice dice) {
        ready(from, dice, 1);
        post(from, dice, List.of(shapes.send(from, dice)), false);
    }

    void receive(Role at, Dice dice) {
        Step receive = shapes.receive(at, true, dice);
        cast.add(dice.oneIn(4) ? Step.post(List.of(receive, receive)) : dice.maybe(4, receive, Keys.COUNT, Size.of(3)));
    }

    void burst(Role from, Dice dice) {
        ready(from, dice, 3);
        if (from.type() == QpType.RC && dice.oneIn(3)) {
            String region = shapes.region(from, Set.of(Access.LOCAL_WRITE));
            Step read = from.step(Verb.POST_SEND)
                    .with(Keys.MR, region)
                    .with(Keys.OPCODE, WrOpcode.RDMA_READ)
                    .with(Keys.LENGTH, Size.of(dice.of(64, 3000)));
            post(
                    from,
                    dice,
                    List.of(
                            read,
                            read.with(Keys.OPCODE, dice.of(WrOpcode.SEND, WrOpcode.RDMA_WRITE))
                                    .with(Keys.FENCE, true)),
                    true);
        } else {
            post(
                    from,
                    dice,
                    Stream.generate(() -> shapes.send(from, dice))
                            .limit(2L + dice.below(2))
                            .toList(),
                    !dice.oneIn(4));
        }
    }

    /** One request with one thing wrong, perhaps among sound ones. */
    void fault(Role from, Dice dice) {
        ready(from, dice, 5);
        List<Step> requests = new ArrayList<>(List.of(spoilt(from, dice)));
        if (dice.oneIn(3)) {
            requests.add(0, shapes.send(from, dice));
        }
        if (dice.oneIn(2)) {
            requests.add(shapes.send(from, dice));
        }
        post(from, dice, requests, true);
        cast.add(from.pollSends(), from.peer.pollReceives(), from.step(Verb.QUERY), from.peer.step(Verb.QUERY));
        from.decline(Role.Health.IMPAIRED);
    }

    /** A post that is past what its queue was given. */
    void malformed(Role at, Dice dice) {
        ready(at, dice, 2);
        Step good = dice.oneIn(2) ? at.receive() : at.step(Verb.POST_SEND);
        Step tooLong = good.with(Keys.SGES, new Size(Size.Base.MAX_SGE, 1));
        boolean send = good.verb() == Verb.POST_SEND;
        switch (dice.below(4)) {
            case 0 -> cast.add(dice.oneIn(2) ? tooLong : good.with(Keys.SGES, new Size(Size.Base.MAX_SGE, 0)));
            case 1 ->
                cast.add(Step.post(
                        dice.of(List.of(good, tooLong, good), List.of(tooLong, good), List.of(good, good, tooLong))));
            case 2 ->
                cast.add(
                        send
                                ? good.with(Keys.INLINE, true).with(Keys.LENGTH, new Size(Size.Base.MAX_INLINE_DATA, 1))
                                : at.step(Verb.POST_RECV).with(Keys.LENGTH, Size.of(0)));
            default -> {
                if (send && device.has(Feature.SQD)) {
                    cast.add(at.to(Verb.MODIFY, QpState.SQD), at.step(Verb.QUERY));
                }
                cast.add(
                        good.with(Keys.COUNT, new Size(Size.Base.MAX_WR, dice.below(2))),
                        at.to(Verb.MODIFY, QpState.ERR));
                at.decline(Role.Health.IMPAIRED);
            }
        }
    }

    /** Registers, uses and invalidates a fast region of the peer. */
    void fastRegion(Role from, Dice dice) {
        if (from.type() != QpType.RC || !device.has(Feature.FAST_REGISTRATION)) {
            return;
        }
        cast.connect(from, dice);
        Role owner = from.peer;
        String name = cast.newName("r");
        Step local = owner.step(Verb.POST_SEND).with(Keys.MR, name);
        Step remote = from.step(Verb.POST_SEND).with(Keys.REMOTE_MR, name);
        cast.add(
                owner.to(Verb.BRING, QpState.RTS),
                Step.of(Verb.REG_MR, name)
                        .with(Keys.PD, Naming.pd(owner.creation))
                        .with(Keys.FAST, true),
                local.with(Keys.OPCODE, WrOpcode.REG_MR),
                owner.pollSends());
        switch (dice.below(4)) {
            case 0 -> cast.add(local.with(Keys.OPCODE, WrOpcode.LOCAL_INV), owner.pollSends());
            case 1 -> cast.add(owner.receive(), remote.with(Keys.OPCODE, WrOpcode.SEND_WITH_INV), owner.pollReceives());
            case 2 ->
                cast.add(
                        local.with(Keys.OPCODE, WrOpcode.LOCAL_INV),
                        local.with(Keys.OPCODE, WrOpcode.REG_MR)
                                .with(Keys.ACCESS, Set.of(dice.of(Access.LOCAL_WRITE, Access.REMOTE_READ))),
                        owner.pollSends());
            default -> {}
        }
        cast.add(
                dice.maybe(4, remote.with(Keys.OPCODE, WrOpcode.RDMA_WRITE), Keys.RKEY, KeyChoice.STALE),
                from.pollSends());
        from.decline(Role.Health.IMPAIRED);
    }

    void multicast(Role role, Dice dice) {
        if (role.type() != QpType.UD
                || role.peer.type() != QpType.UD
                || role.creation.has(Keys.SRQ)
                || !device.has(Feature.MULTICAST)) {
            return;
        }
        ready(role, dice, 5);
        for (Role end : List.of(role, role.peer)) {
            if (dice.oneIn(2)) {
                cast.add(end.step(end.attached ? Verb.DETACH : Verb.ATTACH));
                end.attached = !end.attached;
            }
        }
        cast.add(
                role.receive(),
                role.peer.receive(),
                role.step(Verb.POST_SEND).with(Keys.GROUP, 1),
                role.pollSends(),
                Step.of(Verb.SETTLE));
    }

    /** Connects a pair that is out of step, and one that is impaired all but one time in {@code odds}. */
    void ready(Role role, Dice dice, int odds) {
        if (role.health == Role.Health.OUT_OF_STEP || (role.health == Role.Health.IMPAIRED && !dice.oneIn(odds))) {
            cast.connect(role, dice);
        }
    }

    private void post(Role from, Dice dice, List<Step> requests, boolean withReceives) {
        for (Step request : requests) {
            WrOpcode opcode = request.get(Keys.OPCODE, WrOpcode.SEND);
            if (withReceives
                    && (opcode == WrOpcode.SEND
                            || opcode == WrOpcode.SEND_WITH_IMM
                            || opcode == WrOpcode.RDMA_WRITE_WITH_IMM)) {
                cast.add(dice.maybe(
                        8, shapes.receive(from.peer, request.has(Keys.LENGTH), dice), Keys.WR_ID, dice.word()));
            }
        }
        cast.add(requests.size() == 1 ? requests.get(0) : Step.post(requests));
        from.unpolled += requests.size();
        if (from.unpolled >= MOST_UNPOLLED || !dice.oneIn(3)) {
            cast.add(from.pollSends());
            if (!dice.oneIn(4)) {
                cast.add(from.peer.pollReceives());
            }
            from.unpolled = 0;
        }
    }

    private Step spoilt(Role from, Dice dice) {
        Step send = dice.maybe(3, from.step(Verb.POST_SEND), Keys.SIGNALED, false);
        List<WrOpcode> oneSided = shapes.opcodes(QpType.RC).stream()
                .filter(opcode -> opcode != WrOpcode.SEND && opcode != WrOpcode.SEND_WITH_IMM)
                .toList();
        Step remote = send.with(Keys.OPCODE, dice.among(oneSided));
        return switch (dice.below(from.type().isDatagram() ? 6 : 11)) {
            case 0 ->
                dice.maybe(3, shapes.send(from, dice).without(Keys.INLINE), Keys.SGES, Size.of(1))
                        .with(Keys.LKEY, KeyChoice.BAD);
            case 1 -> send.with(Keys.MR, shapes.region(from, Set.of())).with(Keys.OFFSET, 4081);
            case 2 -> {
                cast.add(from.peer.receive().with(Keys.LENGTH, Size.of(dice.of(15, 55))));
                yield send.with(Keys.LENGTH, Size.of(dice.of(16, 100)));
            }
            case 3 -> {
                cast.add(from.peer.receive().with(Keys.LKEY, KeyChoice.BAD));
                yield send;
            }
            case 4 -> from.type() == QpType.RC ? remote.with(Keys.MR, shapes.region(from, Set.of())) : remote;
            case 5 ->
                from.type().isDatagram()
                        ? spoiltDatagram(send, dice)
                        : remote.with(Keys.RKEY, KeyChoice.BAD)
                                .with(
                                        Keys.LENGTH,
                                        Size.of(
                                                Requests.isAtomic(remote.get(Keys.OPCODE, WrOpcode.SEND))
                                                        ? 8
                                                        : dice.of(0, 16, 16, 2000)));
            case 6 ->
                remote.with(
                        Keys.REMOTE_MR,
                        shapes.region(
                                from.peer,
                                dice.of(Set.of(Access.REMOTE_READ), Set.of(Access.LOCAL_WRITE, Access.REMOTE_WRITE))));
            case 7 ->
                remote.with(
                                Keys.REMOTE_MR,
                                shapes.region(
                                        from.peer, Set.of(Access.LOCAL_WRITE, Access.REMOTE_WRITE, Access.REMOTE_READ)))
                        .with(Keys.REMOTE_OFFSET, dice.of(4080, 4081, 4096));
            case 8 -> {
                cast.add(from.peer
                        .step(Verb.MODIFY)
                        .with(
                                QpField.QP_ACCESS_FLAGS,
                                dice.of(0, Access.REMOTE_WRITE.bit(), Access.REMOTE_READ.bit())));
                yield remote;
            }
            case 9 -> {
                String gone = shapes.region(
                        dice.oneIn(2) ? from : from.peer,
                        Set.of(Access.LOCAL_WRITE, Access.REMOTE_WRITE, Access.REMOTE_READ));
                if (dice.oneIn(2)) {
                    cast.add(Step.of(Verb.DESTROY, gone));
                }
                yield dice.oneIn(2) ? remote.with(Keys.REMOTE_MR, gone) : send.with(Keys.MR, gone);
            }
            default ->
                dice.maybe(2, remote, Keys.RKEY, KeyChoice.BAD)
                        .with(dice.of(Keys.REMOTE_OFFSET, Keys.REMOTE_OFFSET, Keys.OFFSET), 4);
        };
    }

    private Step spoiltDatagram(Step send, Dice dice) {
        if (!dice.oneIn(3)) {
            return send.with(Keys.LENGTH, new Size(Size.Base.MTU, 1));
        }
        String ofAnotherPd = cast.newName("ah");
        cast.add(Step.of(Verb.CREATE_AH, ofAnotherPd));
        return send.with(Keys.AH, ofAnotherPd);
    }
}
