package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.model.internal.search.CqUse;
import io.qpkit.model.internal.search.GroupKey;
import io.qpkit.model.internal.search.Groups;
import io.qpkit.model.internal.search.Step;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Side;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Handle;
import java.util.List;
import org.pcollections.PSet;

/**
 * Where peers are unseen, keeps the model as small as the program's live objects. A CQ's feeders are then only the QPs that
 * may have left stale completions in it, so an empty poll does not cost more for a CQ that many QPs share.
 */
record Pruning(Judgement judgement) {
    void prune() {
        Observation call = judgement.observation;
        Handle subject = call.subject();
        if (call instanceof Observation.Polled polled && !polled.completions().isEmpty()) {
            polled.completions().forEach(one -> forgetOutcomes(new GroupKey.QpNumber(one.qpNum())));
        } else if (subject == null || call.refusal() != null) {
            return;
        } else if (call instanceof Observation.SendsPosted || call instanceof Observation.RecvsPosted) {
            forgetOutcomes(GroupKey.of(subject));
        } else if (subject instanceof Cq cq && !(call instanceof Observation.CqArmed)) {
            judgement
                    .groups
                    .of(judgement.model.cqs.getOrDefault(cq, CqUse.NONE).feeders())
                    .forEach(this::dropIfEmpty);
            judgement.cqs = judgement.cqs.minus(cq);
        } else if (judgement.groups.has(GroupKey.of(subject))) {
            Groups.Group group = judgement.groups.of(GroupKey.of(subject));
            group.states().states().forEach(state -> state.qps().forEach(this::noteStale));
            if (call instanceof Observation.Destroyed && group.states().states().isEmpty()) {
                judgement.groups = judgement.groups.without(group);
            } else if (call instanceof Observation.Destroyed) {
                dropIfEmpty(group);
            }
        }
    }

    /** So that each post or completion that takes an outcome has it among its hits, and not the first alone. */
    private void forgetOutcomes(GroupKey key) {
        if (judgement.hits.isEmpty() || !judgement.groups.has(key)) {
            return;
        }
        List<RuleHit> outcomes =
                judgement.hits.stream().filter(hit -> hit.outcome() != null).toList();
        if (!outcomes.isEmpty()) {
            judgement.apply(
                    judgement.groups.of(key),
                    Step.Kind.LOOK,
                    state -> List.of(state.withHits(state.hits().without(outcomes))));
        }
    }

    private void noteStale(QueuePair qp) {
        for (Side side : Side.values()) {
            Cq cq = qp.cq(side);
            if (cq != null && qp.queue(side).stale() > 0) {
                PSet<GroupKey> feeders =
                        judgement.cqs.getOrDefault(cq, CqUse.NONE).feeders();
                judgement.cqs = judgement.cqs.plus(cq, new CqUse(feeders.plus(GroupKey.of(qp.handle())), 0));
            }
        }
    }

    private void dropIfEmpty(Groups.Group group) {
        List<DeviceState> states = group.states().states();
        if (!states.isEmpty() && states.stream().allMatch(Pruning::isEmpty)) {
            judgement.groups = judgement.groups.without(group);
        }
    }

    private static boolean isEmpty(DeviceState state) {
        return state.shared().srqs().isEmpty()
                && state.qps().stream()
                        .noneMatch(
                                qp -> qp.isLive() || qp.sq().stale() + qp.rq().stale() > 0);
    }
}
