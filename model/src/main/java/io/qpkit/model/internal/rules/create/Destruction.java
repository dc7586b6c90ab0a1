package io.qpkit.model.internal.rules.create;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.rules.Admission;
import io.qpkit.model.internal.rules.connection.ConnectionCalls;
import io.qpkit.model.internal.rules.flush.ErrorState;
import io.qpkit.model.internal.rules.flush.Reset;
import io.qpkit.model.internal.rules.memory.Windows;
import io.qpkit.model.internal.rules.modify.Modification;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.InFlight;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.Span;
import io.qpkit.model.internal.state.XrcQueues;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Ah;
import io.qpkit.verbs.CmId;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Mw;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Whether an object could be destroyed, and what goes with it. */
public final class Destruction {
    private Destruction() {}

    /** {@code destroy.accepted}: an object that no rule below holds is destroyed. */
    public static Admission admission(DeviceState state, Handle handle) {
        Admission admission = new Admission(state, RuleId.DESTROY_ACCEPTED);
        inUse(admission, state, handle);
        attached(admission, state, handle);
        Windows.holds(admission, state, handle);
        return admission;
    }

    public static DeviceState accepted(DeviceState state, Observation.Destroyed call) {
        DeviceState judged = admission(state, call.handle()).judge(call.refusal());
        return judged.isViolated() && call.refusal() == null
                ? judged.beyondTheRules("an object was destroyed while it was in use")
                : judged;
    }

    /** What the loss of the object does to one group of QPs. */
    public static List<DeviceState> remove(DeviceState before, Handle handle) {
        DeviceState state = before.with(before.shared().excusing(handle));
        if (handle instanceof Qp qp) {
            int index = state.qp(qp).index();
            DeviceState freed = Windows.withoutHolder(state, qp);
            // iWARP's drivers destroy a QP by way of Error.
            List<DeviceState> stopped = state.isIwarp() && !state.context().peersUnseen()
                    ? ErrorState.enterErr(freed, index, Modification.newState(state), false)
                    : List.of(freed);
            return Seq.map(
                    Seq.flatMap(
                            stopped,
                            each -> Reset.enter(
                                    each, index, Modification.newState(state), Reset.destroyDiscards(state))),
                    each -> withoutEarlier(each, each.qp(index))
                            .change(index, own -> own.with(Control.Flag.DESTROYED, true)));
        }
        if (handle instanceof Cq cq) {
            return List.of(state.with(state.shared().with(cq, null)).withoutStale(cq));
        }
        if (handle instanceof Srq srq) {
            List<QueuePair> copies = state.qps().stream()
                    .filter(qp -> XrcQueues.isCopy(qp) && srq.equals(qp.init().srq()))
                    .toList();
            DeviceState left = copies.isEmpty()
                    ? state
                    : XrcQueues.asStale(state.forgetting(InFlight.bytesInMotion(state)), copies);
            return List.of(left.with(left.shared().with(srq, null)));
        }
        if (handle instanceof CmId id) {
            return ConnectionCalls.destroy(state, id);
        }
        if (handle instanceof Mw mw) {
            return List.of(Windows.deallocate(state, mw));
        }
        return handle instanceof Mr mr ? deregisteredInUse(state, mr) : List.of(state);
    }

    /** A destroyed QP whose completions are not known stands for the earlier ones with its number and its CQs. */
    private static DeviceState withoutEarlier(DeviceState state, QueuePair gone) {
        return !state.context().peersUnseen()
                ? state
                : state.withQps(state.qps().stream()
                        .filter(qp -> qp.isLive()
                                || Stream.of(Side.values())
                                        .anyMatch(side -> qp.queue(side).stale() > 0
                                                && (gone.queue(side).stale() == 0
                                                        || !Objects.equals(qp.cq(side), gone.cq(side)))))
                        .toList());
    }

    /** {@code destroy.in-use}. A provider may keep address handles in user space, where the kernel does not count them. */
    private static void inUse(Admission admission, DeviceState state, Handle handle) {
        Set<Handle> users = state.inventory().usersOf(handle);
        users.stream()
                .filter(user -> !(user instanceof Ah))
                .min(Comparator.comparing((Handle user) -> !(user instanceof Qp))
                        .thenComparingLong(Handle::id))
                .ifPresent(user -> admission.mustRefuse(RuleId.DESTROY_IN_USE, state.label(user) + " uses it"));
        if (!users.isEmpty() || (state.context().peersUnseen() && !(handle instanceof Qp))) {
            admission.mayRefuse(RuleId.DESTROY_IN_USE, "an SRQ, an address handle, a window or another object uses it");
        }
    }

    /** {@code destroy.attached} */
    private static void attached(Admission admission, DeviceState state, Handle handle) {
        state.inventory().memberships().stream()
                .filter(membership -> membership.qp().equals(handle))
                .findFirst()
                .ifPresent(membership ->
                        admission.mustRefuse(RuleId.DESTROY_ATTACHED, "it is attached to " + membership.group()));
    }

    /** {@code mr.deregistered-in-use}: the QPs with a request on the region go on and meet its loss, or enter ERR at once. */
    private static List<DeviceState> deregisteredInUse(DeviceState state, Mr mr) {
        List<Span> region = List.of(new Span(mr.addr(), mr.length()));
        DeviceState gone = state.forgetting(InFlight.bytesInMotion(state))
                .with(state.shared().with(mr, null));
        Set<Integer> users = new LinkedHashSet<>();
        for (QueuePair qp : state.qps()) {
            for (Send send : qp.sends()) {
                Request request = send.request();
                if (Span.overlap(request.localSpans(), region)) {
                    users.add(qp.index());
                }
                if (Span.overlap(request.remoteSpans(), region)) {
                    InFlight.responder(state, InFlight.message(state, qp, send, 0))
                            .ifPresent(responder -> users.add(responder.index()));
                    gone = request.opcode() == WrOpcode.RDMA_READ ? gone.forgetting(request.localSpans()) : gone;
                }
            }
        }
        if (users.isEmpty()) {
            return List.of(gone);
        }
        Rule rule = state.rule(RuleId.MR_DEREGISTERED_IN_USE);
        List<DeviceState> stopped = gone.taking(rule, Outcome.ERR.outcome());
        for (int user : users) {
            stopped = Seq.flatMap(stopped, each -> ErrorState.enterErr(each, user, rule, true));
        }
        List<DeviceState> kept = gone.taking(rule, Outcome.KEPT.outcome());
        for (int user : users) {
            kept = Seq.flatMap(kept, each -> alreadyBuilt(state, each, user, region));
        }
        return Seq.concat(kept, stopped);
    }

    /** The first sends from the region may have left an RC QP, and then arrive with the bytes that it had. */
    private static List<DeviceState> alreadyBuilt(DeviceState before, DeviceState gone, int index, List<Span> region) {
        List<DeviceState> states = new ArrayList<>(List.of(gone));
        if (!gone.qp(index).isReliable() || gone.isIwarp()) {
            return states;
        }
        for (Message message : InFlight.unacknowledged(before, before.qp(index), Integer.MAX_VALUE)) {
            Request request = message.request();
            if (!request.fetches()
                    && !request.wr().has(SendFlag.INLINE)
                    && Span.overlap(request.localSpans(), region)) {
                states.add(states.get(states.size() - 1)
                        .change(index, qp -> qp.withSends(Seq.map(qp.sends(), send -> built(send, message)))));
            }
        }
        return states;
    }

    private static Send built(Send send, Message message) {
        return send.result() == null && send.request().equals(message.request())
                ? new Send(send.request(), send.marks(), message.payload(), null).with(Send.Mark.BUILT)
                : send;
    }
}
