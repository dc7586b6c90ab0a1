package io.qpkit.internal.model.verify;

import io.qpkit.internal.model.Successors;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleHits;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.Memory;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.model.internal.state.TransportState;
import io.qpkit.model.internal.state.WorkQueue;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.Move;
import io.qpkit.model.internal.transport.Moves;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A breadth-first walk, so the first trace to a broken invariant is a shortest one. */
public final class Explorer {
    private record State(DeviceState world, RequestLog sends, RequestLog receives) {}

    /** {@code act} is null for a move of the device's own. */
    private record Visit(State state, int parent, @Nullable String act) {}

    private final QpPair stage;
    private final Context context;
    private final Rule anyRule;
    private final List<Visit> visits = new ArrayList<>();
    private final Map<State, Integer> numbers = new HashMap<>();
    private final List<int[]> successors = new ArrayList<>();
    private final Map<QueuePair, QueuePair> qps = new HashMap<>();
    private final Set<QueuePair> alreadyPlain = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<RequestLog, RequestLog> ledgers = new HashMap<>();
    private final Map<Invariant, List<String>> violations = new EnumMap<>(Invariant.class);
    private final Set<Rule> fired = new HashSet<>();

    private Explorer(RuleBook rules, QpType type, Bounds bounds) {
        this.stage = new QpPair(new RuleIndex(rules), type, bounds);
        this.context = stage.context();
        this.anyRule = context.rule(RuleId.TRANSITION_NEW_STATE);
    }

    public static Exploration explore(RuleBook rules, QpType type, Bounds bounds) {
        Explorer explorer = new Explorer(rules, type, bounds);
        explorer.reach(new State(explorer.stage.start(), RequestLog.EMPTY, RequestLog.EMPTY), -1, null);
        while (explorer.successors.size() < explorer.visits.size() && explorer.visits.size() <= bounds.states()) {
            explorer.expand(explorer.successors.size());
        }
        boolean complete = explorer.successors.size() == explorer.visits.size();
        if (complete) {
            explorer.checkWayBack();
        }
        return new Exploration(
                explorer.visits.size(),
                explorer.successors.stream().mapToLong(next -> next.length).sum(),
                complete,
                explorer.violations,
                explorer.fired);
    }

    private void expand(int number) {
        State state = visits.get(number).state();
        Set<Integer> next = new LinkedHashSet<>();
        if (Invariants.rcInSqe(state.world())) {
            violate(Invariant.RC_NEVER_SQE, number, null);
        }
        if (Invariants.losesARequest(state.world(), state.sends(), state.receives())) {
            violate(Invariant.NONE_LOST, number, null);
        }
        // The rules say nothing of what follows such a world.
        if (state.world().unknown() == null) {
            for (Move move : Moves.from(context, state.world())) {
                if (Invariants.disobeysMask(context, state.world(), move.world())) {
                    violate(Invariant.MASK_OBEYED, number, "device: " + StateText.of(move.world()));
                }
                if (Invariants.dropsASend(state.world(), move.world())) {
                    violate(Invariant.NONE_LOST, number, "device: " + StateText.of(move.world()));
                }
                next.add(reach(new State(move.world(), state.sends(), state.receives()), number, null));
            }
            for (QpPair.Act act : stage.acts(
                    state.world(), state.sends().posted(), state.receives().posted())) {
                for (DeviceState world : Successors.of(context, state.world(), act.observation())) {
                    booked(new State(world, state.sends(), state.receives()), act.observation())
                            .ifPresentOrElse(
                                    after -> next.add(reach(after, number, act.words())),
                                    () -> violate(Invariant.ONCE_AND_IN_ORDER, number, act.words()));
                }
            }
        }
        next.remove(number);
        successors.add(next.stream().mapToInt(Integer::intValue).toArray());
    }

    /** Empty if the ledger has no place for a completion. */
    private static Optional<State> booked(State state, Observation seen) {
        DeviceState world = state.world();
        if (seen instanceof Observation.SendsPosted posted) {
            SendWr wr = posted.chain().get(0);
            return Optional.of(
                    new State(world, state.sends().posting(wr.wrId(), wr.has(SendFlag.SIGNALED)), state.receives()));
        }
        if (seen instanceof Observation.RecvsPosted posted) {
            return Optional.of(new State(
                    world,
                    state.sends(),
                    state.receives().posting(posted.chain().get(0).wrId(), true)));
        }
        if (seen instanceof Observation.Polled polled && !polled.completions().isEmpty()) {
            long wrId = polled.completions().get(0).wrId();
            return polled.cq().id() == QpPair.SENDER
                    ? state.sends().completing(wrId).map(sends -> new State(world, sends, state.receives()))
                    : state.receives().completing(wrId).map(receives -> new State(world, state.sends(), receives));
        }
        return Optional.of(new State(
                world,
                world.qp(QpPair.SENDER).state() == QpState.RESET ? state.sends().discarding() : state.sends(),
                world.qp(QpPair.RECEIVER).state() == QpState.RESET
                        ? state.receives().discarding()
                        : state.receives()));
    }

    private int reach(State raw, int parent, @Nullable String act) {
        DeviceState world = raw.world();
        world.notes().list().forEach(note -> fired.add(note.rule()));
        State state = new State(
                new DeviceState(
                        Seq.map(world.qps(), this::plain), Shared.EMPTY, Memory.EMPTY, RuleHits.NONE, world.unknown()),
                shared(raw.sends().keeping(Invariants.held(world.qp(QpPair.SENDER)))),
                shared(raw.receives().keeping(Invariants.held(world.qp(QpPair.RECEIVER)))));
        return numbers.computeIfAbsent(state, fresh -> {
            visits.add(new Visit(state, parent, act));
            return visits.size() - 1;
        });
    }

    private RequestLog shared(RequestLog ledger) {
        return ledgers.computeIfAbsent(ledger, Function.identity());
    }

    /** Without what only words a verdict, which would multiply the states and change no edge. Bytes and events go too. */
    private QueuePair plain(QueuePair qp) {
        // Most edges leave one of the two QPs as it was.
        if (alreadyPlain.contains(qp)) {
            return qp;
        }
        Control control = qp.control();
        fired.add(control.reason());
        boolean idle = qp.state() == QpState.ERR || qp.state() == QpState.RESET;
        QueuePair bare = qp.with(
                        new Control(qp.state(), anyRule, idle ? QpAttr.EMPTY : control.attrs(), control.flags(), null))
                .with(Control.Flag.FAULTED, false)
                .with(Control.Flag.REUSED, false)
                .with(new TransportState(
                        idle ? 0 : qp.link().sendPsn(),
                        idle ? 0 : qp.link().recvPsn(),
                        true,
                        MigState.MIGRATED,
                        qp.link().wire(),
                        List.of(),
                        null))
                .withSq(new WorkQueue<>(
                        Seq.map(
                                qp.sends(),
                                send -> send.without(Send.Mark.FOLLOWS).without(Send.Mark.RESUMED)),
                        plain(qp.sq().due()),
                        0))
                .withRq(new WorkQueue<>(qp.rq().entries(), plain(qp.rq().due()), 0));
        QueuePair shared = qps.computeIfAbsent(bare, Function.identity());
        alreadyPlain.add(shared);
        return shared;
    }

    private List<ExpectedCompletion> plain(List<ExpectedCompletion> queue) {
        queue.forEach(due -> fired.addAll(due.rules()));
        return Seq.map(
                queue,
                due -> new ExpectedCompletion(
                        due.wrId(), due.statuses(), due.detail(), List.of(anyRule), 1, due.stale(), null));
    }

    /** From every state, some trace that destroys nothing more must bring every QP to RESET. */
    private void checkWayBack() {
        BitSet back = new BitSet();
        for (boolean grew = true; grew; ) {
            grew = false;
            for (int number = back.nextClearBit(0); number < visits.size(); number = back.nextClearBit(number + 1)) {
                DeviceState world = visits.get(number).state().world();
                if (world.unknown() != null
                        || world.qps().stream().allMatch(qp -> qp.state() == QpState.RESET)
                        || Arrays.stream(successors.get(number))
                                .anyMatch(next -> back.get(next)
                                        && live(visits.get(next).state().world()) == live(world))) {
                    back.set(number);
                    grew = true;
                }
            }
        }
        if (back.nextClearBit(0) < visits.size()) {
            violate(Invariant.RESET_REACHABLE, back.nextClearBit(0), null);
        }
    }

    private static long live(DeviceState world) {
        return world.qps().stream().filter(QueuePair::isLive).count();
    }

    private void violate(Invariant invariant, int number, @Nullable String lastStep) {
        violations.computeIfAbsent(invariant, broken -> {
            Deque<String> trace = new ArrayDeque<>(Stream.ofNullable(lastStep).toList());
            for (Visit visit = visits.get(number); visit.parent() >= 0; visit = visits.get(visit.parent())) {
                trace.addFirst(
                        visit.act() != null
                                ? visit.act()
                                : "device: " + StateText.of(visit.state().world()));
            }
            return List.copyOf(trace);
        });
    }
}
