package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.rules.Fault;
import io.qpkit.model.internal.state.Chunk;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.WcStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads and atomics whose PSN the responder has already passed. */
final class DuplicateFetches {
    private DuplicateFetches() {}

    /** A responder keeps as many as its {@code max_dest_rd_atomic}; whether it keeps more is its own affair. */
    static DeviceState remember(DeviceState world, int responder, Message message, List<Chunk> fetched) {
        QueuePair qp = world.qp(responder);
        Request request = message.request();
        List<TransportState.Fetched> all = Seq.append(
                qp.link().fetched(),
                new TransportState.Fetched(message.psn(), request, request.isAtomic() ? fetched : List.of()));
        return world.with(qp.with(qp.link().withFetched(Seq.drop(all, Math.max(0, all.size() - depth(qp))))));
    }

    static List<Arrival> arrive(Context context, DeviceState world, QueuePair responder, Message message) {
        Request request = message.request();
        List<TransportState.Fetched> known = responder.link().fetched();
        List<Fault> faults = Seq.map(RemoteFaults.of(context, world, responder, message), RemoteFaults.Found::fault);
        Optional<TransportState.Fetched> first = known.stream()
                .filter(one -> one.psn() == message.psn() && asksTheSame(one.request(), request))
                .findFirst();
        if (first.isPresent() && faults.isEmpty()) {
            return List.of(answerAgain(context, world, responder, message, first.get()));
        }
        if (first.isPresent() && !request.isAtomic() && faults.equals(List.of(Fault.RKEY))) {
            return revoked(context, world, responder);
        }
        if (faults.isEmpty()
                && request.isAtomic()
                && !responder.control().is(Control.Flag.DEPTH_SET_ANEW)
                && known.size() < depth(responder)
                && known.stream().allMatch(other -> TransportState.distance(other.psn(), message.psn()) < 0)) {
            return neverSeen(context, world, request);
        }
        return List.of(
                new Arrival.Again(
                        world.beyondTheRules(
                                "a read or an atomic has a PSN that its responder has passed, and repeats none that it must still know")));
    }

    private static Arrival answerAgain(
            Context context, DeviceState world, QueuePair responder, Message message, TransportState.Fetched first) {
        Request request = message.request();
        RuleId law = request.isAtomic() ? RuleId.RC_DUPLICATE_ATOMIC : RuleId.RC_DUPLICATE_READ;
        List<Chunk> answer =
                request.isAtomic() ? first.original() : world.memory().gather(request.remoteSpans());
        DeviceState guarded = world.with(world.memory().guardedBy(law, request.remoteSpans()));
        return new Arrival.Answered(
                Execution.answer(context, guarded, responder.index(), message, Seq.map(answer, chunk -> chunk.by(law))),
                Send.Result.success(List.of(context.rule(law))));
    }

    private static List<Arrival> revoked(Context context, DeviceState world, QueuePair responder) {
        Rule rule = context.rule(RuleId.RC_DUPLICATE_REVOKED_READ);
        Send.Result failure =
                new Send.Result(List.of(WcStatus.REM_ACCESS_ERR), QpState.ERR, List.of(rule), Send.Cause.REMOTE, null);
        List<Arrival> arrivals = new ArrayList<>();
        for (DeviceState refused : world.taking(RuleHit.of(rule, Outcome.REFUSED))) {
            // The responder may take it for a stray copy, and carry on.
            arrivals.add(new Arrival.Answered(refused, failure));
            arrivals.add(new Arrival.Answered(
                    StateChanges.stop(context, refused, responder.index(), QpState.ERR, rule, true)
                            .raising(ExpectedEvent.of(
                                            responder.handle(), EventType.QP_ACCESS_ERR, RuleId.EVENT_RESPONDER_FAULT)
                                    .asOptional()),
                    failure));
        }
        world.taking(RuleHit.of(rule, Outcome.DROPPED))
                .forEach(dropped -> arrivals.add(new Arrival.Unanswered(dropped, Fault.NO_ANSWER)));
        return arrivals;
    }

    private static List<Arrival> neverSeen(Context context, DeviceState world, Request request) {
        Rule rule = context.rule(RuleId.RC_DUPLICATE_UNKNOWN_ATOMIC);
        DeviceState guarded = world.with(world.memory().guardedBy(RuleId.RC_DUPLICATE_ATOMIC, request.remoteSpans()));
        return Seq.concat(
                Seq.<DeviceState, Arrival>map(
                        guarded.taking(RuleHit.of(rule, Outcome.DROPPED)),
                        each -> new Arrival.Unanswered(each, Fault.NO_ANSWER)),
                Seq.map(
                        guarded.forgetting(request.localSpans()).taking(RuleHit.of(rule, Outcome.ANSWERED)),
                        each -> new Arrival.Answered(each, Send.Result.success(List.of()))));
    }

    private static boolean asksTheSame(Request one, Request other) {
        return one.opcode() == other.opcode()
                && one.length() == other.length()
                && one.remote().equals(other.remote());
    }

    private static int depth(QueuePair responder) {
        return responder.attr(QpField.MAX_DEST_RD_ATOMIC);
    }
}
