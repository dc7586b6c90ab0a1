package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Note;
import io.qpkit.model.internal.law.Way;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.Due;
import io.qpkit.model.internal.state.DueEvent;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.Link;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QpModel;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Seq;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.World;
import io.qpkit.rules.Operation;
import io.qpkit.rules.Rule;
import io.qpkit.rules.internal.Fault;
import io.qpkit.rules.internal.FaultRule;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.Srq;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Takes a message to the QPs that it is addressed to, and decides whether they drop it, fail it or carry it out. */
final class Responder {
    private static final int MULTICAST_QPN = 0xffffff;
    private static final int GSI_QKEY = 0x80010000;
    private static final List<EventType> FAULT_EVENTS =
            List.of(EventType.QP_FATAL, EventType.QP_REQ_ERR, EventType.QP_ACCESS_ERR);

    private final Context context;
    private final Message message;
    private final Request request;
    private final QpModel sender;

    private Responder(Context context, Message message, QpModel sender) {
        this.context = context;
        this.message = message;
        this.request = message.request();
        this.sender = sender;
    }

    static List<Arrival> arrive(Context context, World world, Message message) {
        QpModel sender = world.qp(message.from());
        if (sender.type() != QpType.UD || message.route().qkey() >= 0) {
            return new Responder(context, message, sender).route(world);
        }
        Responder replaced = new Responder(context, message.withQkey(sender.attr(QpField.QKEY)), sender);
        return Seq.concat(
                Seq.flatMap(world.taking(context.laws().note(Law.UD_QKEY_HIGH_BIT, Way.REPLACED)), replaced::route),
                Seq.flatMap(
                        world.taking(context.laws().note(Law.UD_QKEY_HIGH_BIT, Way.IGNORED)),
                        new Responder(context, message, sender)::route));
    }

    private List<Arrival> route(World world) {
        AhAttr av = message.route().av();
        if (av != null
                && av.grh() != null
                && av.grh().dgid().isMulticast()
                && message.route().qpNum() == MULTICAST_QPN) {
            return multicast(world, av.grh().dgid());
        }
        if (av == null || !leadsHere(av)) {
            return beyond(world, "a message goes to an address that is not this port's");
        }
        Optional<QpModel> responder = InFlight.responder(context, world, message);
        if (responder.isPresent()) {
            return reach(world, responder.get(), List.of());
        }
        Rule rule = context.rule(Law.OPS_RECV_NOT_PROCESSED);
        World dropped = world.numbered(message.route().qpNum())
                .map(qp -> drop(world, qp, rule))
                .orElse(world);
        return List.of(isReliable() ? new Arrival.Unanswered(dropped, Fault.NO_ANSWER) : success(dropped));
    }

    private List<Arrival> multicast(World world, Gid group) {
        Rule rule = context.rule(Law.MULTICAST_DELIVERY);
        List<World> worlds = List.of(world.noting(Note.kept(rule)));
        List<Srq> sharedByMembers = context.inventory().memberships().stream()
                .filter(member -> member.group().equals(group))
                .flatMap(
                        member -> Stream.ofNullable(world.qp(member.qp()).init().srq()))
                .toList();
        if (Set.copyOf(sharedByMembers).size() < sharedByMembers.size()) {
            return beyond(world, "members of a multicast group take from one SRQ, in no fixed order");
        }
        for (QpModel qp : world.qps()) {
            if (qp.isLive() && qp.type() == QpType.UD) {
                boolean member =
                        context.inventory().memberships().contains(new Inventory.Membership(qp.handle(), group));
                worlds = Seq.flatMap(
                        worlds,
                        each -> member && context.allows(each.qp(qp.index()), Operation.PROCESS_RECV)
                                ? Seq.map(reach(each, each.qp(qp.index()), List.of(rule)), Arrival::world)
                                : List.of(drop(each, qp, rule)));
            }
        }
        return Seq.map(worlds, this::success);
    }

    private boolean leadsHere(AhAttr av) {
        Port port = context.device().port();
        AhAttr.Grh grh = av.grh();
        return port.linkLayer() == Port.LinkLayer.INFINIBAND
                ? av.dlid() == port.lid()
                : grh != null
                        && port.gids().values().stream()
                                .anyMatch(entry -> entry.gid().equals(grh.dgid()));
    }

    private List<Arrival> reach(World world, QpModel responder, List<Rule> reasons) {
        if (sender.control().is(Control.Flag.UNSOUND) || responder.control().is(Control.Flag.UNSOUND)) {
            return beyond(world, "a QP that accepted a value out of range takes part in traffic");
        }
        if (isReliable() && !LostAnswers.reach(sender, responder)) {
            return LostAnswers.areFollowed(context, world, responder, message)
                    ? Seq.map(
                            take(world, responder, reasons),
                            arrival -> LostAnswers.lose(context, arrival, responder, message))
                    : beyond(world, "an RC QP sends to one that is connected to a third");
        }
        return take(world, responder, reasons);
    }

    private List<Arrival> take(World world, QpModel responder, List<Rule> reasons) {
        if (RemoteFaults.misfits(context, responder, message)
                && (request.fetches() || responder.init().srq() != null)) {
            return beyond(world, "the two ends of a read, or of a connection to an SRQ, have different path MTUs");
        }
        if (responder.type().isDatagram()
                && message.route().qkey()
                        != (responder.type() == QpType.GSI ? GSI_QKEY : responder.attr(QpField.QKEY))) {
            return List.of(success(drop(world, responder, context.rule(Law.UD_QKEY_MISMATCH))));
        }
        int ahead = Link.distance(responder.link().recvPsn(), message.psn());
        List<World> heard = Migration.onRequest(context, world, responder.index(), message.senderMig());
        if (isReliable() && ahead != 0) {
            // A responder may drop such a packet before it looks at anything else in it.
            return Seq.flatMap(Seq.append(heard, world), each -> outOfSequence(each, responder, ahead));
        }
        List<Rule> rules = new ArrayList<>(reasons);
        if (sender.type() == QpType.UC && ahead != 0) {
            rules.add(context.rule(Law.UNRELIABLE_ANY_PSN));
        }
        if (!sender.type().isDatagram() && message.psn() + message.packets() > Link.PSN_MASK + 1) {
            rules.add(context.rule(Law.RC_PSN_WRAPS));
        }
        return Seq.flatMap(heard, each -> check(each, each.qp(responder.index()), rules));
    }

    private List<Arrival> outOfSequence(World world, QpModel responder, int ahead) {
        if (message.doubtful()) {
            return List.of(new Arrival.Unanswered(world, Fault.PSN_AHEAD));
        }
        if (ahead > 0) {
            World dropped = context.laws()
                    .fault(Fault.PSN_AHEAD, QpType.RC)
                    .map(fault -> drop(world, responder, fault.rule()))
                    .orElse(world);
            return List.of(new Arrival.Unanswered(dropped, Fault.PSN_AHEAD));
        }
        if (request.fetches()) {
            return DuplicateFetches.arrive(context, world, world.qp(responder.index()), message);
        }
        // The acknowledgement names the responder's last PSN, which only then is one that the requester has sent.
        if (-ahead != message.packets()) {
            return beyond(world, "a requester's PSN is behind the responder's by other than one whole send or write");
        }
        Rule rule = context.rule(Law.RC_DUPLICATE);
        World guarded = request.isWrite()
                ? world.with(world.memory().guardedBy(Law.RC_DUPLICATE, request.remoteSpans()))
                : world;
        return List.of(new Arrival.Answered(drop(guarded, responder, rule), Send.Result.success(List.of(rule))));
    }

    private List<Arrival> check(World world, QpModel responder, List<Rule> reasons) {
        List<Arrival> arrivals = new ArrayList<>();
        List<World> sound = List.of(world);
        for (RemoteFaults.Found found : RemoteFaults.of(context, world, responder, message)) {
            Optional<FaultRule> fault = context.laws().fault(found.fault(), responder.type());
            if (fault.isPresent()) {
                FaultOutcomes.failures(fault.get())
                        .forEach(outcome -> arrivals.addAll(fail(world, responder, fault.get(), outcome)));
                sound = found.certain() ? FaultOutcomes.ignoring(fault.get(), sound) : sound;
            }
        }
        if (request.takesReceive() && world.receives(responder).isEmpty()) {
            // A write may meet the empty queue before or after its other faults.
            arrivals.add(noReceive(world.forgetting(InFlight.destination(context, world, message)), responder));
        } else {
            sound.forEach(each ->
                    arrivals.add(success(Execution.carryOut(context, each, responder.index(), message, reasons))));
        }
        return arrivals;
    }

    private Arrival noReceive(World world, QpModel responder) {
        return isReliable()
                ? new Arrival.NotReady(world, responder.attr(QpField.MIN_RNR_TIMER))
                : success(drop(world, responder, context.rule(Law.UNRELIABLE_NO_RECEIVE)));
    }

    private List<Arrival> fail(World world, QpModel responder, FaultRule fault, FaultRule.Outcome outcome) {
        World noted = world.noting(new Note(fault.rule(), outcome.name()))
                .forgetting(request.isSend() ? InFlight.receiveSpans(context, world, responder, request) : List.of());
        FaultRule.Side own = outcome.responder();
        FaultRule.Side requester = outcome.requester();

        List<World> worlds =
                own == null ? dropLate(noted, responder, fault.rule()) : suffer(noted, responder, fault.rule(), own);
        return Seq.map(
                worlds,
                each -> requester == null
                        ? new Arrival.Again(each)
                        : new Arrival.Answered(each, FaultOutcomes.result(fault, requester, Send.Cause.REMOTE)));
    }

    /** By the time that a fault shows, the message may have taken a receive from an SRQ. */
    private List<World> dropLate(World world, QpModel responder, Rule rule) {
        World dropped = drop(world, responder, rule);
        return request.takesReceive()
                        && responder.init().srq() != null
                        && !world.receives(responder).isEmpty()
                ? List.of(dropped, Completions.holdReceive(dropped, responder.index()))
                : List.of(dropped);
    }

    private List<World> suffer(World world, QpModel responder, Rule rule, FaultRule.Side side) {
        int index = responder.index();
        boolean reported = request.takesReceive() && !world.receives(responder).isEmpty();
        List<World> worlds = new ArrayList<>();
        if (reported) {
            Due due = Due.failed(world.receives(responder).get(0).wrId(), side.statuses(), List.of(rule));
            Completions.takeFailedReceive(context, world, index)
                    .forEach(taken -> worlds.add(Completions.add(taken, index, Side.RECV, due)));
        }
        // A write with immediate data may fail before it takes a receive, which shows only on an SRQ.
        if (!reported || (request.isWrite() && responder.init().srq() != null)) {
            worlds.add(world);
        }
        QpState state = side.state();

        return Seq.map(worlds, each -> {
            World stopped = state == null ? each : StateChanges.stop(context, each, index, state, rule, true);
            return side.events().isEmpty()
                    ? stopped
                    : stopped.raising(new DueEvent(
                            responder.handle(),
                            reported ? FAULT_EVENTS : side.events(),
                            Law.EVENT_RESPONDER_FAULT,
                            reported));
        });
    }

    private World drop(World world, QpModel responder, Rule rule) {
        if (message.doubtful()) {
            return world;
        }

        return world.changeLink(responder.index(), link -> link.dropped(rule)).noting(Note.kept(rule));
    }

    private boolean isReliable() {
        return sender.type() == QpType.RC;
    }

    private Arrival success(World world) {
        return new Arrival.Answered(world, Send.Result.success(List.of()));
    }

    private List<Arrival> beyond(World world, String why) {
        return List.of(new Arrival.Again(world.beyondTheRules(why)));
    }
}
