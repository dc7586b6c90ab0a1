package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Way;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.Due;
import io.qpkit.model.internal.state.DueEvent;
import io.qpkit.model.internal.state.Link;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QpModel;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Seq;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.World;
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
    public static List<World> enterErr(Context context, World world, int index, Rule reason, boolean byFault) {
        if (world.qp(index).state() == QpState.ERR) {
            return List.of(world);
        }
        return Seq.map(
                cutInbound(context, world, index, true),
                cut -> stop(context, cut, index, QpState.ERR, reason, byFault));
    }

    public static List<World> reset(Context context, World world, int index, Law discards) {
        return Seq.map(cutInbound(context, world, index, false), cut -> {
            World left = cutOutbound(context, cut, index);
            QpModel qp = left.qp(index);
            Control fresh = new Control(
                    QpState.RESET,
                    context.rule(Law.TRANSITION_NEW_STATE),
                    QpAttr.EMPTY,
                    qp.init().srq() != null && qp.hasBeenInErr()
                            ? Set.of(Control.Flag.REUSED, Control.Flag.WAS_IN_ERR)
                            : Set.of(Control.Flag.REUSED),
                    null);
            World cleared = left.with(qp.with(fresh)
                            .withSq(qp.sq().afterReset())
                            .withRq(qp.rq().afterReset())
                            .with(Link.FRESH.withWire(qp.link().wire())))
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
    public static List<World> startDrain(Context context, World world, int index) {
        QpModel qp = world.qp(index).with(Control.Flag.DRAINING, true);
        List<Send> sends = qp.sends();
        int carriedOut =
                (int) sends.stream().takeWhile(send -> send.result() != null).count();
        boolean retrying = carriedOut < sends.size() && sends.get(carriedOut).wasRetried();
        List<World> worlds = new ArrayList<>();
        for (int count = carriedOut; count <= sends.size(); count++) {
            List<Send> started = Seq.map(sends.subList(0, count), send -> send.with(Send.Mark.STARTED));
            World split = world.with(qp.withSends(Seq.concat(started, Seq.drop(sends, count))));
            worlds.addAll(
                    retrying
                            ? split.taking(context.laws()
                                    .note(Law.SQD_RETRYING_SEND, count > carriedOut ? Way.FINISHED : Way.WAITS))
                            : List.of(split));
        }
        return worlds;
    }

    public static World resume(World world, int index) {
        return world.change(
                index,
                qp -> qp.withSends(Seq.map(
                        qp.sends(),
                        send -> send.is(Send.Mark.STARTED)
                                ? send.without(Send.Mark.STARTED)
                                : send.with(Send.Mark.RESUMED))));
    }

    /** Enters ERR or SQE and flushes what that state flushes. */
    static World stop(Context context, World world, int index, QpState state, Rule reason, boolean byFault) {
        World stopped = cutOutbound(context, world, index)
                .change(index, qp -> qp.with(qp.control().entering(state, reason, byFault)));
        QpModel qp = stopped.qp(index);
        if (context.allows(qp, Operation.FLUSH_SEND)) {
            stopped = flushSends(context, stopped, index, qp.sends().size());
        }
        if (context.allows(qp, Operation.FLUSH_RECV)) {
            stopped = flushReceives(context, stopped, index);
        }
        // Some devices report a fault as an event as well as in a completion.
        return byFault
                ? stopped.raising(DueEvent.of(qp.handle(), EventType.QP_FATAL, Law.EVENT_HAS_CAUSE)
                        .asOptional())
                : stopped;
    }

    static World flushSends(Context context, World world, int index, int count) {
        QpModel qp = world.qp(index);
        World flushed = world.with(qp.withSends(Seq.drop(qp.sends(), count)));
        for (Send send : qp.sends().subList(0, count)) {
            Law law = qp.signals(send.request()) ? Law.FLUSH_SEND_SIGNALED : Law.FLUSH_SEND_UNSIGNALED;
            flushed = Completions.add(
                    flushed, index, Side.SEND, Due.flushed(send.request().wr().wrId(), List.of(context.rule(law))));
        }
        return flushed;
    }

    /** The QP gives up on its sends. Those that may have left can still arrive. */
    static World cutOutbound(Context context, World world, int index) {
        QpModel qp = world.qp(index);
        List<Message> gone = Seq.map(InFlight.unacknowledged(context, world, qp, Integer.MAX_VALUE), Message::inDoubt);
        World cut = world.changeLink(index, link -> link.withWire(Seq.concat(link.wire(), gone)))
                .forgetting(InFlight.awaitedAnswers(qp));
        for (Message message : gone.subList(0, Math.min(1, gone.size()))) {
            cut = cutShort(context, cut, message);
        }
        return cut;
    }

    /** Some of a long message's packets may have arrived, and the rest never will. */
    static World cutShort(Context context, World world, Message message) {
        if (message.packets() < 2) {
            return world;
        }
        World partial = world.forgetting(InFlight.destination(context, world, message));
        return InFlight.responder(context, world, message)
                        .filter(qp -> holdsSharedReceive(world, qp, message))
                        .isPresent()
                ? partial.beyondTheRules(
                        "a message of several packets was cut off on its way to an SRQ, and may hold a receive")
                : partial;
    }

    private static World flushReceives(Context context, World world, int index) {
        QpModel qp = world.qp(index);
        World flushed = world.with(qp.withRq(qp.rq().withEntries(List.of())));
        for (RecvWr receive : qp.rq().entries()) {
            flushed = flushReceive(context, flushed, index, receive);
        }
        return qp.init().srq() == null
                ? flushed
                : sparingSrq(context, flushed, flushed.qp(index))
                        .raising(DueEvent.of(qp.handle(), EventType.QP_LAST_WQE_REACHED, Law.SRQ_LAST_WQE));
    }

    private static World flushReceive(Context context, World world, int index, RecvWr receive) {
        return Completions.add(
                world,
                index,
                Side.RECV,
                Due.flushed(receive.wrId(), List.of(context.rule(Law.FLUSH_RECV_OUTSTANDING))));
    }

    private static World sparingSrq(Context context, World world, QpModel qp) {
        return qp.init().srq() == null || world.receives(qp).isEmpty()
                ? world
                : world.noting(context.laws().kept(Law.SRQ_SURVIVES_QP));
    }

    /** The QP stops receiving, perhaps in the middle of a message or before it has acknowledged one. */
    private static List<World> cutInbound(Context context, World world, int index, boolean flush) {
        QpModel qp = world.qp(index);
        World cut = world;
        boolean holdsReceive = false;
        for (QpModel sender : world.qps()) {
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
        World taken = Completions.takeReceive(cut, index);
        return List.of(
                cut,
                flush ? flushReceive(context, taken, index, world.receives(qp).get(0)) : taken);
    }

    private static boolean holdsSharedReceive(World world, QpModel qp, Message message) {
        return qp.init().srq() != null
                && message.packets() > 1
                && message.request().isSend()
                && !world.receives(qp).isEmpty();
    }
}
