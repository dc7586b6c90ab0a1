package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.rules.FaultRule;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.Send;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a fault rule's outcomes, as far as its level admits them. */
public final class FaultOutcomes {
    private FaultOutcomes() {}

    /** The notes of the outcomes with that effect. */
    public static List<RuleHit> notes(FaultRule fault, FaultRule.Effect effect) {
        return Seq.map(admitted(fault, effect), outcome -> new RuleHit(fault.rule(), outcome.name()));
    }

    static List<FaultRule.Outcome> failures(FaultRule fault) {
        return admitted(fault, FaultRule.Effect.FAILS);
    }

    /** The worlds in which the request goes on in spite of the fault; none, for most faults. */
    static List<DeviceState> ignoring(FaultRule fault, List<DeviceState> worlds) {
        return Seq.flatMap(
                notes(fault, FaultRule.Effect.IGNORED), note -> Seq.map(worlds, world -> world.noting(note)));
    }

    /** The worlds in which the send at that position has met a fault that only its own side shows. */
    static List<DeviceState> failSend(
            FaultRule fault,
            DeviceState world,
            int index,
            int position,
            Send.Cause cause,
            ExpectedCompletion.@Nullable NotBefore notBefore) {
        List<DeviceState> worlds = new ArrayList<>();
        for (FaultRule.Outcome outcome : failures(fault)) {
            if (outcome.requester() != null) {
                Send.Result result = result(fault, outcome.requester(), cause);
                worlds.add(world.noting(new RuleHit(fault.rule(), outcome.name()))
                        .change(
                                index,
                                qp -> qp.withSend(
                                        position,
                                        send -> send.with(notBefore == null ? result : result.notBefore(notBefore)))));
            }
        }
        return worlds;
    }

    static Send.Result result(FaultRule fault, FaultRule.Side side, Send.Cause cause) {
        return new Send.Result(side.statuses(), side.state(), List.of(fault.rule()), cause, null);
    }

    private static List<FaultRule.Outcome> admitted(FaultRule fault, FaultRule.Effect effect) {
        return fault.outcomes().stream()
                .filter(outcome -> outcome.effect() == effect && fault.rule().admits(outcome.name()))
                .toList();
    }
}
