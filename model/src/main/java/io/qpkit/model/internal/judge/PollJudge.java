package io.qpkit.model.internal.judge;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Note;
import io.qpkit.model.internal.law.Way;
import io.qpkit.model.internal.observation.Observation;
import io.qpkit.model.internal.state.Due;
import io.qpkit.model.internal.state.QpModel;
import io.qpkit.model.internal.state.Seq;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.World;
import io.qpkit.model.internal.transport.Completions;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Whether each polled completion is the next that one of the CQ's queues owes, and whether an empty CQ owes none. */
record PollJudge(Context context, Labels labels, History history, Observation.Polled polled) {
    /** Drops the completions of QPs that have been reset or destroyed since. */
    static World withoutStale(World world, Cq cq) {
        World left = world;
        for (QpModel qp : world.qps()) {
            for (Side side : Side.values()) {
                List<Due> due = qp.queue(side).due();
                if (cq.equals(qp.cq(side)) && !due.isEmpty() && due.get(0).stale()) {
                    left = left.change(
                            qp.index(),
                            own -> own.withDue(
                                    side, due.stream().dropWhile(Due::stale).toList()));
                }
            }
        }
        return left;
    }

    List<Function<World, Ruling>> parts() {
        if (polled.completions().isEmpty()) {
            return List.of(unlessOverrun(this::empty));
        }
        return IntStream.range(0, polled.completions().size())
                .mapToObj(position -> unlessOverrun(world -> take(world, position)))
                .toList();
    }

    /** An overrun CQ is unusable. Polled before its event came, it may have been emptied just in time. */
    private Function<World, Ruling> unlessOverrun(Function<World, Ruling> judge) {
        Cq cq = polled.cq();
        return world -> Completions.isOverrun(world, cq)
                ? Ruling.of(world.with(world.shared()
                        .excusing(cq)
                        .forgetting(Completions.possibleOverrun(cq))
                        .with(cq, Shared.CqState.OVERRUN_AND_POLLED)))
                : judge.apply(world);
    }

    private Ruling empty(World world) {
        if (polled.refusal() != null) {
            return new Ruling.Objection(context.rule(Law.DEVICE_ANSWERS), "the poll to succeed");
        }
        List<Due> due = Completions.dueOn(world, polled.cq());
        Optional<Due> owed = due.stream().filter(one -> !one.stale()).findFirst();
        if (polled.waitedOut() && owed.isPresent()) {
            return new Ruling.Objection(owed.get().rules().get(0), CompletionCheck.describe(owed.get()));
        }
        return skipping(world, due.stream().filter(Due::stale).toList()).map(each -> withoutStale(each, polled.cq()));
    }

    private Ruling take(World world, int position) {
        Completion completion = polled.completions().get(position);
        List<Ruling> matches = new ArrayList<>();
        for (QpModel qp : world.qps()) {
            for (Side side : Side.values()) {
                if (polled.cq().equals(qp.cq(side)) && qp.handle().qpNum() == completion.qpNum()) {
                    match(world, qp, side, completion, matches);
                }
            }
        }
        if (matches.isEmpty()) {
            return new Ruling.Unworded(() -> new Diagnosis(context, labels, world, history, polled, position)
                    .objection()
                    .at(new Culprit.Entry(position)));
        }
        Ruling ruling = Ruling.anyOf(matches);
        return ruling instanceof Ruling.Objection objection ? objection.at(new Culprit.Entry(position)) : ruling;
    }

    private void match(World world, QpModel qp, Side side, Completion completion, List<Ruling> matches) {
        List<Due> queue = qp.queue(side).due();
        for (int at = 0; at < queue.size() && (at == 0 || queue.get(at - 1).stale()); at++) {
            Due due = queue.get(at);
            if (due.wrId() == completion.wrId()) {
                List<Due> rest = Seq.drop(queue, at + 1);
                matches.add(skipping(
                                notingFirstQueue(world.with(qp.withDue(side, rest)), qp, side, due),
                                queue.subList(0, at))
                        .then(each -> new CompletionCheck(context, side, due, completion)
                                .judge(each, !rest.isEmpty(), polled.atNs())));
            }
        }
    }

    /** A flush that is gone may never have been made, so it shows no choice. */
    private Ruling skipping(World world, List<Due> stale) {
        if (stale.stream().allMatch(Due::isFlush)) {
            return Ruling.of(world);
        }
        Rule rule = context.rule(Law.RESET_UNPOLLED_COMPLETIONS);
        return Note.of(rule, Way.REMOVED)
                .map(note -> Ruling.of(world.noting(note)))
                .orElse(new Ruling.Objection(rule, CompletionCheck.describe(stale.get(0))));
    }

    /** Notes which queue is flushed first, if the other's flush is still owed to the same CQ. */
    private World notingFirstQueue(World world, QpModel qp, Side side, Due due) {
        Side other = side == Side.SEND ? Side.RECV : Side.SEND;
        List<Due> owed = qp.queue(other).due();
        if (owed.isEmpty()
                || !polled.cq().equals(qp.cq(other))
                || !wasOutstanding(due)
                || !wasOutstanding(owed.get(0))) {
            return world;
        }

        Way way = side == Side.SEND ? Way.SENDS : Way.RECEIVES;
        return world.noting(new Note(context.rule(Law.FLUSH_FIRST_QUEUE), way.outcome()));
    }

    private boolean wasOutstanding(Due due) {
        return due.isFlush()
                && !due.stale()
                && !due.rules().contains(context.rule(Law.FLUSH_SEND_POSTED_LATE))
                && !due.rules().contains(context.rule(Law.FLUSH_RECV_POSTED_LATE));
    }
}
