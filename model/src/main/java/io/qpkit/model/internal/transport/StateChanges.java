package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.rules.Operation;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What entering ERR, SQE, SQD or RESET does to a QP's queues, and to the messages on their way to and from it. */
public final class StateChanges {
    private StateChanges() {}

    /** Entering ERR by a modify or by a fault of the QP's own. */
    public static List<DeviceState> enterErr(
            Context context, DeviceState world, int index, Rule reason, boolean byFault) {
        if (world.qp(index).state() == QpState.ERR) {
            return List.of(world);
        }
        return Seq.map(
                cutInbound(context, world, index, true),
                cut -> stop(context, cut, index, QpState.ERR, reason, byFault));
    }

    public static List<DeviceState> reset(Context context, DeviceState world, int index, RuleId discards) {
        return Seq.map(cutInbound(context, world, index, false), cut -> {
            DeviceState left = cutOutbound(context, cut, index);
            QueuePair qp = left.qp(index);
            Control fresh = new Control(
                    QpState.RESET,
                    context.rule(RuleId.TRANSITION_NEW_STATE),
                    QpAttr.EMPTY,
                    qp.init().srq() != null && qp.hasBeenInErr()
                            ? Set.of(Control.Flag.REUSED, Control.Flag.WAS_IN_ERR)
                            : Set.of(Control.Flag.REUSED),
                    null);
            DeviceState cleared = left.with(qp.with(fresh)
                            .withSq(qp.sq().afterReset())
                            .withRq(qp.rq().afterReset())
                            .with(TransportState.FRESH.withWire(qp.link().wire())))
                    .with(left.shared().excusing(qp.handle()));
            for (Side side : Side.values()) {
                Cq cq = qp.cq(side);
                // The completion that would have raised the event may never have been made.
                if (cq != null && !qp.queue(side).due().isEmpty()) {
                    cleared = cleared.with(cleared.shared().excusing(cq));
                }
            }
            cleared = sparingSrq(context, cleared, qp);
            return qp.sends().isEmpty() && qp.rq().entries().isEmpty()
                    ? cleared
                    : cleared.noting(context.laws().kept(discards));
        });
    }

    /** Any number of the waiting sends may have started. */
    public static List<DeviceState> startDrain(Context context, DeviceState world, int index) {
        QueuePair qp = world.qp(index).with(Control.Flag.DRAINING, true);
        List<Send> sends = qp.sends();
        int carriedOut =
                (int) sends.stream().takeWhile(send -> send.result() != null).count();
        boolean retrying = carriedOut < sends.size() && sends.get(carriedOut).wasRetried();
        List<DeviceState> worlds = new ArrayList<>();
        for (int count = carriedOut; count <= sends.size(); count++) {
            List<Send> started = Seq.map(sends.subList(0, count), send -> send.with(Send.Mark.STARTED));
            DeviceState split = world.with(qp.withSends(Seq.concat(started, Seq.drop(sends, count))));
            worlds.addAll(
                    retrying
                            ? split.taking(context.laws()
                                    .note(
                                            RuleId.SQD_RETRYING_SEND,
                                            count > carriedOut ? Outcome.FINISHED : Outcome.WAITS))
                            : List.of(split));
        }
        return worlds;
    }

    public static DeviceState resume(DeviceState world, int index) {
        return world.change(
                index,
                qp -> qp.withSends(Seq.map(
                        qp.sends(),
                        send -> send.is(Send.Mark.STARTED)
                                ? send.without(Send.Mark.STARTED)
                                : send.with(Send.Mark.RESUMED))));
    }

    /** Enters ERR or SQE and flushes what that state flushes. */
    static DeviceState stop(
            Context context, DeviceState world, int index, QpState state, Rule reason, boolean byFault) {
        DeviceState stopped = cutOutbound(context, world, index)
                .change(index, qp -> qp.with(qp.control().entering(state, reason, byFault)));
        QueuePair qp = stopped.qp(index);
        if (context.allows(qp, Operation.FLUSH_SEND)) {
            stopped = flushSends(context, stopped, index, qp.sends().size());
        }
        if (context.allows(qp, Operation.FLUSH_RECV)) {
            stopped = flushReceives(context, stopped, index);
        }
        // Some devices report a fault as an event as well as in a completion.
        return byFault
                ? stopped.raising(ExpectedEvent.of(qp.handle(), EventType.QP_FATAL, RuleId.EVENT_HAS_CAUSE)
                        .asOptional())
                : stopped;
    }

    static DeviceState flushSends(Context context, DeviceState world, int index, int count) {
        QueuePair qp = world.qp(index);
        DeviceState flushed = world.with(qp.withSends(Seq.drop(qp.sends(), count)));
        for (Send send : qp.sends().subList(0, count)) {
            RuleId law = qp.signals(send.request()) ? RuleId.FLUSH_SEND_SIGNALED : RuleId.FLUSH_SEND_UNSIGNALED;
            flushed = Completions.add(
                    flushed,
                    index,
                    Side.SEND,
                    ExpectedCompletion.flushed(send.request().wr().wrId(), List.of(context.rule(law))));
        }
        return flushed;
    }

    /** The QP gives up on its sends. Those that may have left can still arrive. */
    static DeviceState cutOutbound(Context context, DeviceState world, int index) {
        QueuePair qp = world.qp(index);
        List<Message> gone = Seq.map(InFlight.unacknowledged(context, world, qp, Integer.MAX_VALUE), Message::inDoubt);
        DeviceState cut = world.changeLink(index, link -> link.withWire(Seq.concat(link.wire(), gone)))
                .forgetting(InFlight.awaitedAnswers(qp));
        for (Message message : gone.subList(0, Math.min(1, gone.size()))) {
            cut = cutShort(context, cut, message);
        }
        return cut;
    }

    /** Some of a long message's packets may have arrived, and the rest never will. */
    static DeviceState cutShort(Context context, DeviceState world, Message message) {
        if (message.packets() < 2) {
            return world;
        }
        DeviceState partial = world.forgetting(InFlight.destination(context, world, message));
        return InFlight.responder(context, world, message)
                        .filter(qp -> holdsSharedReceive(world, qp, message))
                        .isPresent()
                ? partial.beyondTheRules(
                        "a message of several packets was cut off on its way to an SRQ, and may hold a receive")
                : partial;
    }

    private static DeviceState flushReceives(Context context, DeviceState world, int index) {
        QueuePair qp = world.qp(index);
        DeviceState flushed = world.with(qp.withRq(qp.rq().withEntries(List.of())));
        for (RecvWr receive : qp.rq().entries()) {
            flushed = flushReceive(context, flushed, index, receive);
        }
        return qp.init().srq() == null
                ? flushed
                : sparingSrq(context, flushed, flushed.qp(index))
                        .raising(ExpectedEvent.of(qp.handle(), EventType.QP_LAST_WQE_REACHED, RuleId.SRQ_LAST_WQE));
    }

    private static DeviceState flushReceive(Context context, DeviceState world, int index, RecvWr receive) {
        return Completions.add(
                world,
                index,
                Side.RECV,
                ExpectedCompletion.flushed(receive.wrId(), List.of(context.rule(RuleId.FLUSH_RECV_OUTSTANDING))));
    }

    private static DeviceState sparingSrq(Context context, DeviceState world, QueuePair qp) {
        return qp.init().srq() == null || world.receives(qp).isEmpty()
                ? world
                : world.noting(context.laws().kept(RuleId.SRQ_SURVIVES_QP));
    }

    /** The QP stops receiving, perhaps in the middle of a message or before it has acknowledged one. */
    private static List<DeviceState> cutInbound(Context context, DeviceState world, int index, boolean flush) {
        QueuePair qp = world.qp(index);
        DeviceState cut = world;
        boolean holdsReceive = false;
        for (QueuePair sender : world.qps()) {
            Optional<Message> arriving = InFlight.foremost(context, world, sender)
                    .filter(message -> message.route().qpNum() == qp.handle().qpNum());
            if (arriving.isPresent()) {
                cut = cut.forgetting(InFlight.destination(context, world, arriving.get()));
                holdsReceive |=
                        context.allows(qp, Operation.PROCESS_RECV) && holdsSharedReceive(world, qp, arriving.get());
            }
            if (sender.type() == QpType.RC
                    && sender.attr(QpField.DEST_QP_NUM) == qp.handle().qpNum()
                    && context.allows(qp, Operation.PROCESS_RECV)) {
                cut = cut.with(sender.withSends(Seq.map(
                        sender.sends(), send -> send.result() == null ? send : send.with(Send.Mark.ACK_IN_DOUBT))));
                cut = LostAnswers.holdUp(sender)
                        ? cut.beyondTheRules("a responder stops while its answers are being lost")
                        : cut;
            }
        }
        if (!holdsReceive) {
            return List.of(cut);
        }
        DeviceState taken = Completions.takeReceive(cut, index);
        return List.of(
                cut,
                flush ? flushReceive(context, taken, index, world.receives(qp).get(0)) : taken);
    }

    private static boolean holdsSharedReceive(DeviceState world, QueuePair qp, Message message) {
        return qp.init().srq() != null
                && message.packets() > 1
                && message.request().isSend()
                && !world.receives(qp).isEmpty();
    }
}
