package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.ArrayList;
import java.util.List;

/** Everything that the device may do next in one world. */
public final class Moves {
    private Moves() {}

    public static List<Move> from(Context context, DeviceState world) {
        List<Move> moves = new ArrayList<>();
        for (QueuePair qp : world.qps()) {
            if (!qp.link().wire().isEmpty()) {
                moves.addAll(alongTheWire(context, world, qp));
            }
            if (!qp.sends().isEmpty()) {
                moves.addAll(inTheSendQueue(context, world, qp));
            }
            if (qp.control().is(Control.Flag.DRAINING)
                    && qp.sends().stream().noneMatch(send -> send.is(Send.Mark.STARTED))) {
                moves.add(new Move(drained(world, qp), Move.Urgency.PROMPT));
            }
            if (qp.isLive() && !world.shared().cqs().isEmpty()) {
                moves.addAll(afterOverrun(context, world, qp));
            }
            if (qp.isLive() && qp.link().mig() != MigState.MIGRATED) {
                moves.addAll(Move.all(overhear(context, world, qp), Move.Urgency.OPTIONAL));
            }
        }
        return moves;
    }

    private static List<Move> alongTheWire(Context context, DeviceState world, QueuePair qp) {
        List<Message> wire = qp.link().wire();
        Message message = wire.get(0);
        DeviceState passed = world.changeLink(qp.index(), link -> link.withWire(Seq.drop(wire, 1)));
        List<DeviceState> worlds = new ArrayList<>();
        for (Arrival arrival : Responder.arrive(context, passed, message)) {
            worlds.add(
                    arrival instanceof Arrival.Again
                            ? arrival.world()
                                    .changeLink(
                                            qp.index(),
                                            link -> link.withWire(Seq.concat(List.of(message), link.wire())))
                            : arrival.world());
        }
        if (message.doubtful()) {
            // If one message never left, neither did those behind it.
            DeviceState cut = StateChanges.cutShort(context, world, message);
            worlds.add(cut.changeLink(
                    qp.index(),
                    link -> link.withWire(
                            wire.stream().dropWhile(Message::doubtful).toList())));
        }
        return Move.all(worlds, Move.Urgency.PROMPT);
    }

    private static List<Move> inTheSendQueue(Context context, DeviceState world, QueuePair qp) {
        List<Move> moves = new ArrayList<>();
        int next = InFlight.nextSend(context, qp);
        if (next >= 0) {
            moves.addAll(new Requester(context, qp, next).moves(world));
        }
        Send oldest = qp.sends().get(0);
        if (oldest.is(Send.Mark.ANSWER_LOST) && !oldest.fails()) {
            moves.addAll(new Requester(context, qp, 0).awaitLostAnswer(world));
        } else if (oldest.result() != null) {
            moves.addAll(Move.all(Completer.complete(context, world, qp.index()), Move.Urgency.PROMPT));
        }
        moves.addAll(Move.all(Completer.failEarly(context, world, qp), Move.Urgency.OPTIONAL));
        if (qp.type() == QpType.RC) {
            moves.addAll(Move.all(Completer.giveUp(context, world, qp), Move.Urgency.OPTIONAL));
        }
        return moves;
    }

    private static DeviceState drained(DeviceState world, QueuePair qp) {
        RuleId law =
                qp.attr(QpField.EN_SQD_ASYNC_NOTIFY) != 0 ? RuleId.SQD_DRAINED_EVENT : RuleId.SQD_DRAINED_EVENT_UNASKED;
        return world.with(qp.with(Control.Flag.DRAINING, false))
                .raising(ExpectedEvent.of(qp.handle(), EventType.SQ_DRAINED, law));
    }

    /** Any QP of an overrun CQ may stop. One that has lost a completion for certain should. */
    private static List<Move> afterOverrun(Context context, DeviceState world, QueuePair qp) {
        if (qp.state() == QpState.ERR
                || qp.state() == QpState.RESET
                || !(Completions.isOverrun(world, qp.cq(Side.SEND))
                        || Completions.isOverrun(world, qp.cq(Side.RECV)))) {
            return List.of();
        }
        Rule rule = context.rule(RuleId.CQ_OVERRUN_STOPS_QP);
        DeviceState reacted = world.with(qp.with(Control.Flag.LOST_COMPLETION, false));
        List<DeviceState> stopped = Seq.flatMap(
                reacted.taking(RuleHit.of(rule, Outcome.ERR)),
                each -> StateChanges.enterErr(context, each, qp.index(), rule, true));
        return qp.control().is(Control.Flag.LOST_COMPLETION)
                ? Move.all(Seq.concat(stopped, reacted.taking(RuleHit.of(rule, Outcome.IGNORED))), Move.Urgency.PROMPT)
                : Move.all(stopped, Move.Urgency.OPTIONAL);
    }

    /** Packets that the model does not follow one by one, such as NAKs, carry the migration state too. */
    private static List<DeviceState> overhear(Context context, DeviceState world, QueuePair qp) {
        return world.numbered(qp.attr(QpField.DEST_QP_NUM))
                .filter(peer ->
                        peer.link().mig() != MigState.MIGRATED || !qp.sends().isEmpty())
                .map(peer -> Migration.onPacket(
                        context, world, qp.index(), peer.link().mig()))
                .orElse(List.of());
    }
}
