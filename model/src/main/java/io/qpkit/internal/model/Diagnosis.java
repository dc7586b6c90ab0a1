package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.rules.Operation;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Names the rule that a completion breaks when no queue has it next. */
final class Diagnosis {
    /** The last post of the completion's wr_id, and what has been observed since. */
    private record Post(Handle queue, Side side, boolean refused, boolean chained, List<Observation> since) {}

    private final Context context;
    private final Labels labels;
    private final DeviceState world;
    private final History history;
    private final Cq cq;
    private final Completion stray;
    private final List<Completion> before;
    private final List<Completion> after;
    private final String request;

    Diagnosis(
            Context context,
            Labels labels,
            DeviceState world,
            History history,
            Observation.Polled polled,
            int position) {
        this.context = context;
        this.labels = labels;
        this.world = world;
        this.history = history;
        this.cq = polled.cq();
        this.stray = polled.completions().get(position);
        this.before = polled.completions().subList(0, position);
        this.after = Seq.drop(polled.completions(), position + 1);
        this.request = "wr_id=" + Long.toUnsignedString(stray.wrId());
    }

    Ruling.Objection objection() {
        Post post = lastPost().orElse(null);
        if (post == null) {
            return none(RuleId.COMPLETION_POSTED, "was never posted");
        }
        if (post.refused()) {
            return none(
                    post.chained() ? RuleId.POST_CHAIN_STOPS_AT_BAD_WR : RuleId.POST_REFUSED_NO_COMPLETION,
                    "was not posted");
        }
        Optional<Completion> first = earlierCompletion(post);
        if (first.isPresent()) {
            return none(
                    isFlush(stray) || isFlush(first.get()) ? RuleId.FLUSH_EXACTLY_ONCE : RuleId.COMPLETION_ONCE,
                    "has completed with " + first.get().status());
        }
        for (QueuePair qp : world.qps()) {
            List<ExpectedCompletion> due = qp.queue(post.side()).due();
            if (feeds(post, qp) && due.stream().anyMatch(one -> one.wrId() == stray.wrId())) {
                return outOfPlace(qp, post.side(), due);
            }
        }
        if (post.queue() instanceof Srq srq) {
            return onSrq(srq);
        }
        if (post.since().stream()
                .anyMatch(seen -> seen instanceof Observation.Destroyed gone
                        && gone.refusal() == null
                        && gone.handle().equals(post.queue()))) {
            return none(RuleId.DESTROY_DISCARDS, "went with its QP");
        }
        if (post.since().stream().anyMatch(seen -> isReset(seen, post.queue()))) {
            return none(RuleId.RESET_DISCARDS, "was discarded by the reset");
        }
        QueuePair qp = world.qp((Qp) post.queue());
        return post.side() == Side.SEND ? onSendQueue(qp) : unclaimedReceive(qp, RuleId.COMPLETION_IN_ORDER);
    }

    private Ruling.Objection outOfPlace(QueuePair qp, Side side, List<ExpectedCompletion> due) {
        if (!cq.equals(qp.cq(side)) || qp.handle().qpNum() != stray.qpNum()) {
            return new Ruling.Objection(
                    context.rule(RuleId.COMPLETION_OWN_CQ),
                    request + " on " + labels.of(Objects.requireNonNull(qp.cq(side))) + " with qp_num="
                            + qp.handle().qpNum());
        }
        ExpectedCompletion head =
                due.stream().filter(one -> !one.stale()).findFirst().orElse(due.get(0));
        if (after.stream().anyMatch(later -> later.wrId() == head.wrId())) {
            return new Ruling.Objection(
                    context.rule(CompletionCheck.order(side, head.isFlush() || isFlush(stray))),
                    CompletionCheck.describe(head) + " first");
        }
        return new Ruling.Objection(head.rules().get(0), CompletionCheck.describe(head) + " first");
    }

    private Ruling.Objection onSrq(Srq srq) {
        Optional<QueuePair> qp = world.numbered(stray.qpNum())
                .filter(one -> srq.equals(one.init().srq()));
        return isFlush(stray) || qp.isEmpty()
                ? none(isFlush(stray) ? RuleId.SRQ_SURVIVES_QP : RuleId.SRQ_SHARED, "belongs to the SRQ")
                : unclaimedReceive(qp.get(), RuleId.SRQ_SHARED);
    }

    private Ruling.Objection unclaimedReceive(QueuePair qp, RuleId order) {
        if (qp.rq().due().stream().anyMatch(due -> !due.stale())) {
            return none(order, "is not the oldest receive");
        }
        Rule drop = qp.link().lastDrop();
        if (drop != null && stray.status() == WcStatus.SUCCESS) {
            return new Ruling.Objection(
                    drop, "no completion: the message is dropped, and " + request + " stays posted");
        }
        return none(RuleId.COMPLETION_NEEDS_MESSAGE, "stays posted");
    }

    private Ruling.Objection onSendQueue(QueuePair qp) {
        int position = Seq.map(qp.sends(), send -> send.request().wr().wrId()).indexOf(stray.wrId());
        if (position < 0) {
            return none(RuleId.COMPLETION_UNSIGNALED, "is unsignaled and succeeds");
        }
        Send send = qp.sends().get(position);
        if (send.is(Send.Mark.NOT_READY)) {
            return none(RuleId.RC_RNR_WAITS, "waits for a receive");
        }
        if (send.is(Send.Mark.UNANSWERED)) {
            return none(RuleId.OPS_RECV_NOT_PROCESSED, "has no answer");
        }
        return context.allows(qp, Operation.START_SEND)
                ? none(RuleId.COMPLETION_IN_ORDER, "waits behind another send")
                : none(RuleId.OPS_SEND_HELD, "waits while the QP is in " + qp.state());
    }

    private Optional<Post> lastPost() {
        List<Observation> past = history.newestFirst();
        for (int age = 0; age < past.size(); age++) {
            Optional<Post> post = Optional.empty();
            if (past.get(age) instanceof Observation.SendsPosted sends) {
                post = postIn(
                        Seq.map(sends.chain(), SendWr::wrId),
                        sends.qp(),
                        Side.SEND,
                        sends.refusal() == null ? Integer.MAX_VALUE : sends.badWr(),
                        past.subList(0, age));
            } else if (past.get(age) instanceof Observation.RecvsPosted receives) {
                post = postIn(
                        Seq.map(receives.chain(), RecvWr::wrId),
                        receives.queue(),
                        Side.RECV,
                        receives.refusal() == null ? Integer.MAX_VALUE : receives.badWr(),
                        past.subList(0, age));
            }
            if (post.isPresent()) {
                return post;
            }
        }
        return Optional.empty();
    }

    private Optional<Post> postIn(List<Long> wrIds, Handle queue, Side side, int posted, List<Observation> since) {
        int position = wrIds.indexOf(stray.wrId());
        return position < 0
                ? Optional.empty()
                : Optional.of(new Post(queue, side, position >= posted, wrIds.size() > 1, since));
    }

    private Optional<Completion> earlierCompletion(Post post) {
        Stream<Completion> polled = post.since().stream()
                .flatMap(
                        seen -> seen instanceof Observation.Polled poll ? poll.completions().stream() : Stream.empty());
        return Stream.concat(polled, before.stream())
                .filter(completion -> completion.wrId() == stray.wrId())
                .findFirst();
    }

    private static boolean feeds(Post post, QueuePair qp) {
        return post.queue().equals(qp.handle()) || post.queue().equals(qp.init().srq());
    }

    private static boolean isReset(Observation seen, Handle qp) {
        return seen instanceof Observation.QpModified modified
                && modified.refusal() == null
                && modified.qp().equals(qp)
                && modified.mask().has(Attr.STATE)
                && modified.attr().state().orElse(QpState.RESET) == QpState.RESET;
    }

    private static boolean isFlush(Completion completion) {
        return completion.status() == WcStatus.WR_FLUSH_ERR;
    }

    private Ruling.Objection none(RuleId law, String because) {
        return new Ruling.Objection(context.rule(law), "no completion: " + request + " " + because);
    }
}
