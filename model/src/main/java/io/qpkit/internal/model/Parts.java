package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Errno;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands an observation to its judge. A chain or a batch has several parts, between which the device may work. */
final class Parts {
    private Parts() {}

    static List<Function<DeviceState, Ruling>> of(
            Context context, Labels labels, History history, Observation observation) {
        if (observation instanceof Observation.SendsPosted posted) {
            return chain(
                    context,
                    posted.chain(),
                    posted.refusal(),
                    posted.badWr(),
                    wr -> new SendPostJudge(context, posted.qp(), new Request(wr, posted.atNs()))::judge);
        }
        if (observation instanceof Observation.RecvsPosted posted) {
            return chain(
                    context,
                    posted.chain(),
                    posted.refusal(),
                    posted.badWr(),
                    wr -> new RecvPostJudge(context, posted.queue(), wr)::judge);
        }
        if (observation instanceof Observation.Polled polled) {
            return new PollJudge(context, labels, history, polled).parts();
        }
        return List.of(world -> whole(context, labels, history, observation, world));
    }

    private static Ruling whole(
            Context context, Labels labels, History history, Observation observation, DeviceState world) {
        if (observation instanceof Observation.QpModified modified) {
            return new ModifyJudge(context, world, modified).judge();
        }
        if (observation instanceof Observation.QpQueried queried) {
            return new QueryJudge(context, world, queried, history.hasTraffic()).judge();
        }
        if (observation instanceof Observation.EventsPolled polled) {
            return new EventJudge(context, labels).judge(world, polled);
        }
        if (observation instanceof Observation.CqArmed armed) {
            return EventJudge.arm(world, armed);
        }
        if (observation instanceof Observation.MemoryWritten written) {
            return MemoryJudge.write(world, written.bytes());
        }
        if (observation instanceof Observation.MemoryRead read) {
            return MemoryJudge.read(context, labels, world, read);
        }
        if (observation instanceof Observation.QpCreated created) {
            return new QpCreationJudge(context, world, created).judge();
        }
        if (observation instanceof Observation.Destroyed destroyed) {
            return DestroyJudge.judge(context, labels, world, destroyed);
        }
        if (observation instanceof Observation.SrqModified modified) {
            return SrqJudge.modify(context, world, modified);
        }
        if (observation instanceof Observation.SrqQueried queried) {
            return SrqJudge.query(context, world, queried);
        }
        if (observation instanceof Observation.Settled || observation instanceof Observation.Paused) {
            return Ruling.of(world);
        }
        return ObjectJudge.judge(context, world, observation);
    }

    private static <W> List<Function<DeviceState, Ruling>> chain(
            Context context,
            List<W> chain,
            @Nullable Errno refusal,
            int reported,
            Function<W, BiFunction<DeviceState, @Nullable Errno, Ruling>> judgeOf) {
        Rule chainRule = context.rule(RuleId.POST_CHAIN_STOPS_AT_BAD_WR);
        int badWr = Math.max(0, reported);
        Optional<RuleHit> pointer =
                context.laws().note(RuleId.POST_BAD_WR, reported < 0 ? Outcome.MISSING : Outcome.EXACT);
        if (refusal != null && (pointer.isEmpty() || badWr >= chain.size())) {
            return List.of(world -> new Ruling.Objection(chainRule, "bad_wr to point at the request that was refused"));
        }
        List<Function<DeviceState, Ruling>> parts = new ArrayList<>();
        for (W wr : chain.subList(0, refusal == null ? chain.size() : badWr)) {
            BiFunction<DeviceState, @Nullable Errno, Ruling> judge = judgeOf.apply(wr);
            int position = parts.size();
            parts.add(world -> blaming(refusal == null ? null : chainRule, position, judge.apply(world, null)));
        }
        if (refusal != null) {
            BiFunction<DeviceState, @Nullable Errno, Ruling> judge = judgeOf.apply(chain.get(badWr));
            RuleHit kept = RuleHit.kept(chain.size() > 1 ? chainRule : context.rule(RuleId.POST_REFUSED_NO_COMPLETION));
            parts.add(world -> blaming(chain.size() > 1 ? chainRule : null, badWr, judge.apply(world, refusal))
                    .branch(each -> each.noting(kept).taking(pointer)));
        }
        return parts;
    }

    /** In a refused chain, a request that is on the wrong side of {@code bad_wr} shows that {@code bad_wr} is wrong. */
    private static Ruling blaming(@Nullable Rule chainRule, int position, Ruling ruling) {
        return chainRule != null && ruling instanceof Ruling.Objection objection
                ? new Ruling.Objection(chainRule, "for request " + position + " of the chain: " + objection.expected())
                : ruling;
    }
}
