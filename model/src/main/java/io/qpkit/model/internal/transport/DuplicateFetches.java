package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Note;
import io.qpkit.model.internal.law.Way;
import io.qpkit.model.internal.state.Chunk;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DueEvent;
import io.qpkit.model.internal.state.Link;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QpModel;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Seq;
import io.qpkit.model.internal.state.World;
import io.qpkit.rules.Rule;
import io.qpkit.rules.internal.Fault;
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
    static World remember(World world, int responder, Message message, List<Chunk> fetched) {
        QpModel qp = world.qp(responder);
        Request request = message.request();
        List<Link.Fetched> all = Seq.append(
                qp.link().fetched(),
                new Link.Fetched(message.psn(), request, request.isAtomic() ? fetched : List.of()));
        return world.with(qp.with(qp.link().withFetched(Seq.drop(all, Math.max(0, all.size() - depth(qp))))));
    }

    static List<Arrival> arrive(Context context, World world, QpModel responder, Message message) {
        Request request = message.request();
        List<Link.Fetched> known = responder.link().fetched();
        List<Fault> faults = Seq.map(RemoteFaults.of(context, world, responder, message), RemoteFaults.Found::fault);
        Optional<Link.Fetched> first = known.stream()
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
                && known.stream().allMatch(other -> Link.distance(other.psn(), message.psn()) < 0)) {
            return neverSeen(context, world, request);
        }
        return List.of(
                new Arrival.Again(
                        world.beyondTheRules(
                                "a read or an atomic has a PSN that its responder has passed, and repeats none that it must still know")));
    }

    private static Arrival answerAgain(
            Context context, World world, QpModel responder, Message message, Link.Fetched first) {
        Request request = message.request();
        Law law = request.isAtomic() ? Law.RC_DUPLICATE_ATOMIC : Law.RC_DUPLICATE_READ;
        List<Chunk> answer =
                request.isAtomic() ? first.original() : world.memory().gather(request.remoteSpans());
        World guarded = world.with(world.memory().guardedBy(law, request.remoteSpans()));
        return new Arrival.Answered(
                Execution.answer(context, guarded, responder.index(), message, Seq.map(answer, chunk -> chunk.by(law))),
                Send.Result.success(List.of(context.rule(law))));
    }

    private static List<Arrival> revoked(Context context, World world, QpModel responder) {
        Rule rule = context.rule(Law.RC_DUPLICATE_REVOKED_READ);
        Send.Result failure =
                new Send.Result(List.of(WcStatus.REM_ACCESS_ERR), QpState.ERR, List.of(rule), Send.Cause.REMOTE, null);
        List<Arrival> arrivals = new ArrayList<>();
        for (World refused : world.taking(Note.of(rule, Way.REFUSED))) {
            // The responder may take it for a stray copy, and carry on.
            arrivals.add(new Arrival.Answered(refused, failure));
            arrivals.add(new Arrival.Answered(
                    StateChanges.stop(context, refused, responder.index(), QpState.ERR, rule, true)
                            .raising(DueEvent.of(responder.handle(), EventType.QP_ACCESS_ERR, Law.EVENT_RESPONDER_FAULT)
                                    .asOptional()),
                    failure));
        }
        world.taking(Note.of(rule, Way.DROPPED))
                .forEach(dropped -> arrivals.add(new Arrival.Unanswered(dropped, Fault.NO_ANSWER)));
        return arrivals;
    }

    private static List<Arrival> neverSeen(Context context, World world, Request request) {
        Rule rule = context.rule(Law.RC_DUPLICATE_UNKNOWN_ATOMIC);
        World guarded = world.with(world.memory().guardedBy(Law.RC_DUPLICATE_ATOMIC, request.remoteSpans()));
        return Seq.concat(
                Seq.<World, Arrival>map(
                        guarded.taking(Note.of(rule, Way.DROPPED)),
                        each -> new Arrival.Unanswered(each, Fault.NO_ANSWER)),
                Seq.map(
                        guarded.forgetting(request.localSpans()).taking(Note.of(rule, Way.ANSWERED)),
                        each -> new Arrival.Answered(each, Send.Result.success(List.of()))));
    }

    private static boolean asksTheSame(Request one, Request other) {
        return one.opcode() == other.opcode()
                && one.length() == other.length()
                && one.remote().equals(other.remote());
    }

    private static int depth(QpModel responder) {
        return responder.attr(QpField.MAX_DEST_RD_ATOMIC);
    }
}
