package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.rules.Fault;
import io.qpkit.internal.rules.FaultRule;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.rules.Operation;
import io.qpkit.rules.Rule;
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
    private final QueuePair sender;

    private Responder(Context context, Message message, QueuePair sender) {
        this.context = context;
        this.message = message;
        this.request = message.request();
        this.sender = sender;
    }

    static List<Arrival> arrive(Context context, DeviceState world, Message message) {
        QueuePair sender = world.qp(message.from());
        if (sender.type() != QpType.UD || message.route().qkey() >= 0) {
            return new Responder(context, message, sender).route(world);
        }
        Responder replaced = new Responder(context, message.withQkey(sender.attr(QpField.QKEY)), sender);
        return Seq.concat(
                Seq.flatMap(
                        world.taking(context.laws().note(RuleId.UD_QKEY_HIGH_BIT, Outcome.REPLACED)), replaced::route),
                Seq.flatMap(
                        world.taking(context.laws().note(RuleId.UD_QKEY_HIGH_BIT, Outcome.IGNORED)),
                        new Responder(context, message, sender)::route));
    }

    private List<Arrival> route(DeviceState world) {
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
        Optional<QueuePair> responder = InFlight.responder(context, world, message);
        if (responder.isPresent()) {
            return reach(world, responder.get(), List.of());
        }
        Rule rule = context.rule(RuleId.OPS_RECV_NOT_PROCESSED);
        DeviceState dropped = world.numbered(message.route().qpNum())
                .map(qp -> drop(world, qp, rule))
                .orElse(world);
        return List.of(isReliable() ? new Arrival.Unanswered(dropped, Fault.NO_ANSWER) : success(dropped));
    }

    private List<Arrival> multicast(DeviceState world, Gid group) {
        Rule rule = context.rule(RuleId.MULTICAST_DELIVERY);
        List<DeviceState> worlds = List.of(world.noting(RuleHit.kept(rule)));
        List<Srq> sharedByMembers = context.inventory().memberships().stream()
                .filter(member -> member.group().equals(group))
                .flatMap(
                        member -> Stream.ofNullable(world.qp(member.qp()).init().srq()))
                .toList();
        if (Set.copyOf(sharedByMembers).size() < sharedByMembers.size()) {
            return beyond(world, "members of a multicast group take from one SRQ, in no fixed order");
        }
        for (QueuePair qp : world.qps()) {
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

    private List<Arrival> reach(DeviceState world, QueuePair responder, List<Rule> reasons) {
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

    private List<Arrival> take(DeviceState world, QueuePair responder, List<Rule> reasons) {
        if (RemoteFaults.misfits(context, responder, message)
                && (request.fetches() || responder.init().srq() != null)) {
            return beyond(world, "the two ends of a read, or of a connection to an SRQ, have different path MTUs");
        }
        if (responder.type().isDatagram()
                && message.route().qkey()
                        != (responder.type() == QpType.GSI ? GSI_QKEY : responder.attr(QpField.QKEY))) {
            return List.of(success(drop(world, responder, context.rule(RuleId.UD_QKEY_MISMATCH))));
        }
        int ahead = TransportState.distance(responder.link().recvPsn(), message.psn());
        List<DeviceState> heard = Migration.onRequest(context, world, responder.index(), message.senderMig());
        if (isReliable() && ahead != 0) {
            // A responder may drop such a packet before it looks at anything else in it.
            return Seq.flatMap(Seq.append(heard, world), each -> outOfSequence(each, responder, ahead));
        }
        List<Rule> rules = new ArrayList<>(reasons);
        if (sender.type() == QpType.UC && ahead != 0) {
            rules.add(context.rule(RuleId.UNRELIABLE_ANY_PSN));
        }
        if (!sender.type().isDatagram() && message.psn() + message.packets() > TransportState.PSN_MASK + 1) {
            rules.add(context.rule(RuleId.RC_PSN_WRAPS));
        }
        return Seq.flatMap(heard, each -> check(each, each.qp(responder.index()), rules));
    }

    private List<Arrival> outOfSequence(DeviceState world, QueuePair responder, int ahead) {
        if (message.doubtful()) {
            return List.of(new Arrival.Unanswered(world, Fault.PSN_AHEAD));
        }
        if (ahead > 0) {
            DeviceState dropped = context.laws()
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
        Rule rule = context.rule(RuleId.RC_DUPLICATE);
        DeviceState guarded = request.isWrite()
                ? world.with(world.memory().guardedBy(RuleId.RC_DUPLICATE, request.remoteSpans()))
                : world;
        return List.of(new Arrival.Answered(drop(guarded, responder, rule), Send.Result.success(List.of(rule))));
    }

    private List<Arrival> check(DeviceState world, QueuePair responder, List<Rule> reasons) {
        List<Arrival> arrivals = new ArrayList<>();
        List<DeviceState> sound = List.of(world);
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

    private Arrival noReceive(DeviceState world, QueuePair responder) {
        return isReliable()
                ? new Arrival.NotReady(world, responder.attr(QpField.MIN_RNR_TIMER))
                : success(drop(world, responder, context.rule(RuleId.UNRELIABLE_NO_RECEIVE)));
    }

    private List<Arrival> fail(DeviceState world, QueuePair responder, FaultRule fault, FaultRule.Outcome outcome) {
        DeviceState noted = world.noting(new RuleHit(fault.rule(), outcome.name()))
                .forgetting(request.isSend() ? InFlight.receiveSpans(context, world, responder, request) : List.of());
        FaultRule.Side own = outcome.responder();
        FaultRule.Side requester = outcome.requester();

        List<DeviceState> worlds =
                own == null ? dropLate(noted, responder, fault.rule()) : suffer(noted, responder, fault.rule(), own);
        return Seq.map(
                worlds,
                each -> requester == null
                        ? new Arrival.Again(each)
                        : new Arrival.Answered(each, FaultOutcomes.result(fault, requester, Send.Cause.REMOTE)));
    }

    /** By the time that a fault shows, the message may have taken a receive from an SRQ. */
    private List<DeviceState> dropLate(DeviceState world, QueuePair responder, Rule rule) {
        DeviceState dropped = drop(world, responder, rule);
        return request.takesReceive()
                        && responder.init().srq() != null
                        && !world.receives(responder).isEmpty()
                ? List.of(dropped, Completions.holdReceive(dropped, responder.index()))
                : List.of(dropped);
    }

    private List<DeviceState> suffer(DeviceState world, QueuePair responder, Rule rule, FaultRule.Side side) {
        int index = responder.index();
        boolean reported = request.takesReceive() && !world.receives(responder).isEmpty();
        List<DeviceState> worlds = new ArrayList<>();
        if (reported) {
            ExpectedCompletion due =
                    ExpectedCompletion.failed(world.receives(responder).get(0).wrId(), side.statuses(), List.of(rule));
            Completions.takeFailedReceive(context, world, index)
                    .forEach(taken -> worlds.add(Completions.add(taken, index, Side.RECV, due)));
        }
        // A write with immediate data may fail before it takes a receive, which shows only on an SRQ.
        if (!reported || (request.isWrite() && responder.init().srq() != null)) {
            worlds.add(world);
        }
        QpState state = side.state();

        return Seq.map(worlds, each -> {
            DeviceState stopped = state == null ? each : StateChanges.stop(context, each, index, state, rule, true);
            return side.events().isEmpty()
                    ? stopped
                    : stopped.raising(new ExpectedEvent(
                            responder.handle(),
                            reported ? FAULT_EVENTS : side.events(),
                            RuleId.EVENT_RESPONDER_FAULT,
                            reported));
        });
    }

    private DeviceState drop(DeviceState world, QueuePair responder, Rule rule) {
        if (message.doubtful()) {
            return world;
        }

        return world.changeLink(responder.index(), link -> link.dropped(rule)).noting(RuleHit.kept(rule));
    }

    private boolean isReliable() {
        return sender.type() == QpType.RC;
    }

    private Arrival success(DeviceState world) {
        return new Arrival.Answered(world, Send.Result.success(List.of()));
    }

    private List<Arrival> beyond(DeviceState world, String why) {
        return List.of(new Arrival.Again(world.beyondTheRules(why)));
    }
}
