package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.model.internal.state.Side;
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
    static DeviceState withoutStale(DeviceState world, Cq cq) {
        DeviceState left = world;
        for (QueuePair qp : world.qps()) {
            for (Side side : Side.values()) {
                List<ExpectedCompletion> due = qp.queue(side).due();
                if (cq.equals(qp.cq(side)) && !due.isEmpty() && due.get(0).stale()) {
                    left = left.change(
                            qp.index(),
                            own -> own.withDue(
                                    side,
                                    due.stream()
                                            .dropWhile(ExpectedCompletion::stale)
                                            .toList()));
                }
            }
        }
        return left;
    }

    List<Function<DeviceState, Ruling>> parts() {
        if (polled.completions().isEmpty()) {
            return List.of(unlessOverrun(this::empty));
        }
        return IntStream.range(0, polled.completions().size())
                .mapToObj(position -> unlessOverrun(world -> take(world, position)))
                .toList();
    }

    /** An overrun CQ is unusable. Polled before its event came, it may have been emptied just in time. */
    private Function<DeviceState, Ruling> unlessOverrun(Function<DeviceState, Ruling> judge) {
        Cq cq = polled.cq();
        return world -> Completions.isOverrun(world, cq)
                ? Ruling.of(world.with(world.shared()
                        .excusing(cq)
                        .forgetting(Completions.possibleOverrun(cq))
                        .with(cq, Shared.CqState.OVERRUN_AND_POLLED)))
                : judge.apply(world);
    }

    private Ruling empty(DeviceState world) {
        if (polled.refusal() != null) {
            return new Ruling.Objection(context.rule(RuleId.DEVICE_ANSWERS), "the poll to succeed");
        }
        List<ExpectedCompletion> due = Completions.dueOn(world, polled.cq());
        Optional<ExpectedCompletion> owed =
                due.stream().filter(one -> !one.stale()).findFirst();
        if (polled.waitedOut() && owed.isPresent()) {
            return new Ruling.Objection(owed.get().rules().get(0), CompletionCheck.describe(owed.get()));
        }
        return skipping(world, due.stream().filter(ExpectedCompletion::stale).toList())
                .map(each -> withoutStale(each, polled.cq()));
    }

    private Ruling take(DeviceState world, int position) {
        Completion completion = polled.completions().get(position);
        List<Ruling> matches = new ArrayList<>();
        for (QueuePair qp : world.qps()) {
            for (Side side : Side.values()) {
                if (polled.cq().equals(qp.cq(side)) && qp.handle().qpNum() == completion.qpNum()) {
                    match(world, qp, side, completion, matches);
                }
            }
        }
        if (matches.isEmpty()) {
            return new Ruling.Unworded(() -> new Diagnosis(context, labels, world, history, polled, position)
                    .objection()
                    .at(new ObservedPart.Entry(position)));
        }
        Ruling ruling = Ruling.anyOf(matches);
        return ruling instanceof Ruling.Objection objection ? objection.at(new ObservedPart.Entry(position)) : ruling;
    }

    private void match(DeviceState world, QueuePair qp, Side side, Completion completion, List<Ruling> matches) {
        List<ExpectedCompletion> queue = qp.queue(side).due();
        for (int at = 0; at < queue.size() && (at == 0 || queue.get(at - 1).stale()); at++) {
            ExpectedCompletion due = queue.get(at);
            if (due.wrId() == completion.wrId()) {
                List<ExpectedCompletion> rest = Seq.drop(queue, at + 1);
                matches.add(skipping(
                                notingFirstQueue(world.with(qp.withDue(side, rest)), qp, side, due),
                                queue.subList(0, at))
                        .then(each -> new CompletionCheck(context, side, due, completion)
                                .judge(each, !rest.isEmpty(), polled.atNs())));
            }
        }
    }

    /** A flush that is gone may never have been made, so it shows no choice. */
    private Ruling skipping(DeviceState world, List<ExpectedCompletion> stale) {
        if (stale.stream().allMatch(ExpectedCompletion::isFlush)) {
            return Ruling.of(world);
        }
        Rule rule = context.rule(RuleId.RESET_UNPOLLED_COMPLETIONS);
        return RuleHit.of(rule, Outcome.REMOVED)
                .map(note -> Ruling.of(world.noting(note)))
                .orElse(new Ruling.Objection(rule, CompletionCheck.describe(stale.get(0))));
    }

    /** Notes which queue is flushed first, if the other's flush is still owed to the same CQ. */
    private DeviceState notingFirstQueue(DeviceState world, QueuePair qp, Side side, ExpectedCompletion due) {
        Side other = side == Side.SEND ? Side.RECV : Side.SEND;
        List<ExpectedCompletion> owed = qp.queue(other).due();
        if (owed.isEmpty()
                || !polled.cq().equals(qp.cq(other))
                || !wasOutstanding(due)
                || !wasOutstanding(owed.get(0))) {
            return world;
        }

        Outcome way = side == Side.SEND ? Outcome.SENDS : Outcome.RECEIVES;
        return world.noting(new RuleHit(context.rule(RuleId.FLUSH_FIRST_QUEUE), way.outcome()));
    }

    private boolean wasOutstanding(ExpectedCompletion due) {
        return due.isFlush()
                && !due.stale()
                && !due.rules().contains(context.rule(RuleId.FLUSH_SEND_POSTED_LATE))
                && !due.rules().contains(context.rule(RuleId.FLUSH_RECV_POSTED_LATE));
    }
}
