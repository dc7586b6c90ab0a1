package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Span;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.InFlight;
import io.qpkit.model.internal.transport.StateChanges;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.Srq;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether an object could be destroyed, and what goes with it. */
final class DestroyJudge {
    private DestroyJudge() {}

    static Ruling judge(Context context, Labels labels, DeviceState world, Observation.Destroyed destroyed) {
        Handle handle = destroyed.handle();
        Inventory inventory = context.inventory();
        Optional<Handle> user = user(inventory, world, handle);
        Ruling ruling = new Admission(context.laws(), RuleId.DESTROY_ACCEPTED)
                .mustRefuse(
                        user.isPresent(),
                        RuleId.DESTROY_IN_USE,
                        user.map(labels::of).orElse("") + " uses it")
                .mustRefuse(
                        inventory.memberships().stream()
                                .anyMatch(membership -> membership.qp().equals(handle)),
                        RuleId.DESTROY_ATTACHED,
                        "it is attached to a group")
                // A provider may keep address handles in user space, where the kernel does not count them.
                .mayRefuse(
                        inventory.addresses().values().stream()
                                .anyMatch(address -> address.pd().equals(handle)),
                        RuleId.DESTROY_IN_USE)
                .judge(world, destroyed.refusal());
        return destroyed.refusal() != null
                ? ruling
                : ruling.branch(each -> remove(context, each.with(each.shared().excusing(handle)), handle));
    }

    private static Optional<Handle> user(Inventory inventory, DeviceState world, Handle handle) {
        Optional<Handle> qp = world.live(one -> Arrays.asList(
                                one.pd(),
                                one.init().sendCq(),
                                one.init().recvCq(),
                                one.init().srq())
                        .contains(handle))
                .map(QueuePair::handle);
        Stream<Handle> srqs = world.shared().srqs().entrySet().stream()
                .filter(entry -> entry.getValue().pd().equals(handle))
                .map(Map.Entry::getKey);
        Stream<Handle> regions = inventory.regions().entrySet().stream()
                .filter(entry -> entry.getValue().pd().equals(handle))
                .map(Map.Entry::getKey);
        return qp.or(() -> Stream.concat(srqs, regions).findFirst());
    }

    private static List<DeviceState> remove(Context context, DeviceState world, Handle handle) {
        if (handle instanceof Qp qp) {
            int index = world.qp(qp).index();
            return Seq.map(
                    StateChanges.reset(context, world, index, RuleId.DESTROY_DISCARDS),
                    each -> each.change(index, own -> own.with(Control.Flag.DESTROYED, true)));
        }
        if (handle instanceof Cq cq) {
            return List.of(PollJudge.withoutStale(world.with(world.shared().with(cq, null)), cq));
        }
        if (handle instanceof Srq srq) {
            return List.of(world.with(world.shared().with(srq, null)));
        }
        if (handle instanceof Mr mr) {
            return deregister(context, world, mr);
        }
        return List.of(world);
    }

    private static List<DeviceState> deregister(Context context, DeviceState world, Mr mr) {
        Span span = new Span(mr.addr(), mr.length());
        DeviceState gone = world.forgetting(InFlight.bytesInMotion(context, world))
                .forgetting(InFlight.readsFrom(world, span))
                .with(world.shared().with(mr, null));
        List<QueuePair> users = InFlight.users(context, world, span);
        if (users.isEmpty()) {
            return List.of(gone);
        }
        Rule rule = context.rule(RuleId.MR_DEREGISTERED_IN_USE);
        List<DeviceState> stopped = gone.taking(RuleHit.of(rule, Outcome.ERR));
        for (QueuePair user : users) {
            stopped = Seq.flatMap(stopped, each -> StateChanges.enterErr(context, each, user.index(), rule, true));
        }
        return Seq.concat(gone.taking(RuleHit.of(rule, Outcome.KEPT)), stopped);
    }
}
