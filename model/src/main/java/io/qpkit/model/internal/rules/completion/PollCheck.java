package io.qpkit.model.internal.rules.completion;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.model.internal.diagnose.History;
import io.qpkit.model.internal.diagnose.Match;
import io.qpkit.model.internal.rules.event.CqEvents;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.WorkQueue;
import io.qpkit.verbs.Completion;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the queue and the request that a polled completion belongs to. {@code entry} is its place in the batch. */
public record PollCheck(Observation.Polled polled, int entry, History history) {
    /** No states if no queue has it next. */
    public List<DeviceState> next(DeviceState state) {
        if (state.shared().isOverrun(polled.cq())) {
            return List.of(CqEvents.pollOverrun(state, polled.cq()));
        }
        return Seq.flatMap(matches(state, false), match -> CompletionRules.judge(state, match));
    }

    /** Of the requests that need not complete, the first that fits leaves the most open; {@code all} gives the others too. */
    public List<Match> matches(DeviceState state, boolean all) {
        Completion completion = polled.completions().get(entry);
        List<Match> matches = new ArrayList<>(1);
        for (QueuePair qp : state.qps()) {
            for (Side side : Side.values()) {
                if (qp.handle().qpNum() == completion.qpNum()
                        && polled.cq().equals(qp.cq(side))
                        && side.mayHave(completion)) {
                    matches.addAll(candidates(qp, side, all));
                }
            }
        }
        return matches;
    }

    /** For a completion that no queue has next: it is out of place, or a stray. */
    public List<DeviceState> misplaced(DeviceState state) {
        Completion completion = polled.completions().get(entry);
        Optional<History.Post> post = history.postOf(completion);
        for (QueuePair qp : state.qps()) {
            for (Side side : Side.values()) {
                boolean posted = post.filter(it -> it.side() == side
                                && (!qp.is(Control.Flag.PEER_UNSEEN) || mayBeOnWrongCq(qp, side, completion))
                                && (it.queue().equals(qp.handle())
                                        || it.queue().equals(qp.init().srq())))
                        .isPresent();
                boolean named = qp.handle().qpNum() == completion.qpNum()
                        && polled.cq().equals(qp.cq(side))
                        && side.mayHave(completion);
                if (qp.handle().qpNum() == completion.qpNum()
                        && side.mayHave(completion)
                        && hasUnknownRequests(qp, side)) {
                    return CompletionRules.judge(state, unknown(qp, side));
                }
                List<ExpectedCompletion> queue = qp.queue(side).expected();
                for (int position = 0; (posted || named) && position < queue.size(); position++) {
                    if (queue.get(position).wrId() == completion.wrId()
                            && !queue.get(position).isUnknown()
                            && !(queue.get(position).isSilent()
                                    && position < qp.queue(side).stale())) {
                        return CompletionRules.judge(
                                state, new Match(polled, entry, qp, side, position, queue.get(position)));
                    }
                }
            }
        }
        DeviceState judged = new StrayCompletion(state, polled, entry).judge(history, post);
        // A QP that is now judged by its own queues still has the request, which this completion ends.
        List<DeviceState> ended = state.followsPeers() && !judged.followsPeers() ? next(judged) : List.of();
        return ended.isEmpty() ? List.of(judged) : ended;
    }

    /** Without a peer no opcode is checked, and a program may give one wr_id to requests of both queues. */
    private boolean mayBeOnWrongCq(QueuePair qp, Side side, Completion completion) {
        Side other = side == Side.SEND ? Side.RECV : Side.SEND;
        return side.mayHave(completion)
                && !(other.mayHave(completion) && polled.cq().equals(qp.cq(other)));
    }

    /** Unseen peers take from an SRQ in no known order. */
    private static boolean hasUnknownRequests(QueuePair qp, Side side) {
        return qp.queue(side).isUnknown()
                || (side == Side.RECV && qp.init().srq() != null && qp.is(Control.Flag.PEER_UNSEEN) && qp.isLive());
    }

    private Match unknown(QueuePair qp, Side side) {
        return new Match(polled, entry, qp, side, qp.queue(side).stale(), ExpectedCompletion.UNKNOWN);
    }

    private List<Match> candidates(QueuePair qp, Side side, boolean all) {
        Completion completion = polled.completions().get(entry);
        WorkQueue<?> queue = qp.queue(side);
        List<Match> matches = new ArrayList<>(1);
        boolean skippable = true;
        boolean fitted = false;
        for (int position = 0; skippable && position < queue.expected().size(); position++) {
            ExpectedCompletion expected = queue.expected().get(position);
            skippable = position < queue.stale() || expected.presence() == ExpectedCompletion.Presence.OPTIONAL;
            if (expected.isUnknown()) {
                if (position < queue.stale()) {
                    matches.add(new Match(polled, entry, qp, side, position, expected));
                }
            } else if (expected.wrId() == completion.wrId()
                    && (!skippable || ((all || !fitted) && expected.statuses().contains(completion.status())))) {
                matches.add(new Match(polled, entry, qp, side, position, expected));
                fitted = true;
            }
        }
        if (hasUnknownRequests(qp, side)) {
            matches.add(unknown(qp, side));
        }
        queue.overdue().stream()
                .filter(late -> late.wrId() == completion.wrId())
                .limit(1)
                .forEach(late -> matches.add(new Match(polled, entry, qp, side, -1, late)));
        return matches;
    }
}
