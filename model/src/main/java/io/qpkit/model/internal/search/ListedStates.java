package io.qpkit.model.internal.search;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Move;
import io.qpkit.model.internal.state.RuleHits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** States one by one. With each, the list holds every state that the device can go on to by itself. */
final class ListedStates implements StateSet {
    /** More than this many, counting each QP of each state, take too long to follow. */
    private static final int MOST = 40_000;

    /** With more than this, a further post is cheaper to follow by bounds. */
    private static final int FEW = 9;

    /** Where no peer is followed, states differ only in which of several requests with one wr_id has completed. */
    private static final int MOST_WITHOUT_PEERS = 64;

    /** In a trace, each of a million calls would pay for every one of them. */
    private static final int MOST_IN_A_TRACE = 8;

    private final DeviceRules rules;
    private final List<DeviceState> all;
    /** For each state, that of its most pressing move. */
    private final List<Move.Urgency> urgencies;

    private final boolean hasOptionalMoves;
    private final List<DeviceState> resting;
    private final RuleHits hits;

    private ListedStates(
            DeviceRules rules, List<DeviceState> all, List<Move.Urgency> urgencies, boolean hasOptionalMoves) {
        this.rules = rules;
        this.all = all;
        this.urgencies = urgencies;
        this.hasOptionalMoves = hasOptionalMoves;
        this.resting = all.size() == 1 ? all : at(Step.Timing.RESTING);
        this.hits = StateSet.sharedHits(all);
    }

    static StateSet reachableFrom(DeviceRules rules, List<DeviceState> starts) {
        List<DeviceState> all = new ArrayList<>(merged(starts));
        List<Move.Urgency> urgencies = new ArrayList<>(all.size());
        boolean hasOptionalMoves = false;
        // Most of the time there is one state and nothing to do in it, and then nothing need be hashed.
        Set<DeviceState> seen = null;
        for (int next = 0; next < all.size(); next++) {
            DeviceState state = all.get(next);
            if (state.unknown() != null) {
                return new Unjudged(state.unknown());
            }
            if (all.size() > MOST_IN_A_TRACE && state.context().peersUnseen()) {
                DeviceState one = rules.separated().apply(all.get(0), "").withHits(StateSet.sharedHits(all));
                return new ListedStates(rules, List.of(one), List.of(Move.Urgency.OPTIONAL), false);
            }
            if (all.size() > MOST_WITHOUT_PEERS && !state.followsPeers()) {
                return new Unjudged("too many requests have the same wr_id to tell them apart");
            }
            if (all.size() > 1 && all.size() * state.qps().size() > MOST) {
                return GuessedStates.of(rules, all.get(0), all);
            }
            Move.Urgency most = Move.Urgency.OPTIONAL;
            for (Move move : rules.moves().apply(state)) {
                seen = seen == null ? new HashSet<>(all) : seen;
                if (seen.add(move.state())) {
                    all.add(move.state());
                }
                most = move.urgency().compareTo(most) > 0 ? move.urgency() : most;
                hasOptionalMoves |= move.urgency() == Move.Urgency.OPTIONAL;
            }
            urgencies.add(most);
        }
        return new ListedStates(rules, all, urgencies, hasOptionalMoves);
    }

    @Override
    public Result after(Step step) {
        return (step.kind() == Step.Kind.POST && all.size() > FEW
                        ? BoundedStates.of(rules, this)
                        : Optional.<StateSet>empty())
                .map(bounded -> bounded.after(step))
                .orElseGet(() -> listAfter(step));
    }

    /** Keeps a list a list. */
    static Result after(StateSet states, Step step) {
        return states instanceof ListedStates listed ? listed.listAfter(step) : states.after(step);
    }

    @SuppressWarnings("ReferenceEquality")
    private Result listAfter(Step step) {
        List<DeviceState> fitting = new ArrayList<>(all.size());
        List<Move.Urgency> theirs = new ArrayList<>(all.size());
        List<DeviceState> known = new ArrayList<>(0);
        boolean unchanged = true;
        boolean oneEach = true;
        for (int at = 0; at < all.size(); at++) {
            List<DeviceState> results = step.timing().admits(urgencies.get(at)) ? step.apply(all.get(at)) : List.of();
            for (DeviceState next : results) {
                if (!next.isViolated()) {
                    unchanged &= next == all.get(at);
                    fitting.add(next);
                    theirs.add(urgencies.get(at));
                } else if (step.kind() == Step.Kind.COMPLETION) {
                    known.addAll(next.assumingItsViolation());
                }
            }
            oneEach &= results.size() <= 1;
        }
        if (fitting.isEmpty()) {
            NearestStates nearest = NearestStates.of(rules, step, at(step.timing()), this);
            return new Result(reachableFrom(rules, nearest.states()), nearest.violations());
        }
        if (!known.isEmpty()) {
            // A completion can fit both a legal course and a known departure. Only a later step tells which it was.
            return new Result(reachableFrom(rules, Seq.concat(fitting, known)), List.of());
        }
        boolean allFit = oneEach && fitting.size() == all.size();
        if (allFit && unchanged) {
            return new Result(this, List.of());
        }
        // A look only filters. If what is left cannot lead to what was struck out, no move need be made again.
        boolean looks = step.kind() == Step.Kind.COMPLETION || (step.kind() == Step.Kind.LOOK && allFit);
        return new Result(
                looks
                                && oneEach
                                && all.size() > 1
                                && step.timing() == Step.Timing.NOTHING
                                && all.stream()
                                        .allMatch(state -> state.shared().cqs().isEmpty() && state.followsPeers())
                        ? filtered(fitting, theirs)
                        : reachableFrom(rules, fitting),
                List.of());
    }

    private ListedStates filtered(List<DeviceState> states, List<Move.Urgency> theirs) {
        Map<DeviceState, Integer> places = new HashMap<>();
        List<DeviceState> merged = new ArrayList<>(states.size());
        List<Move.Urgency> pending = new ArrayList<>(states.size());
        for (int at = 0; at < states.size(); at++) {
            Integer place = places.putIfAbsent(states.get(at).essentials(), merged.size());
            if (place == null) {
                merged.add(states.get(at));
                pending.add(theirs.get(at));
            } else {
                merged.set(place, merged.get(place).or(states.get(at)));
            }
        }
        return new ListedStates(rules, merged, pending, hasOptionalMoves);
    }

    private List<DeviceState> at(Step.Timing timing) {
        List<DeviceState> states = new ArrayList<>();
        for (int at = 0; at < all.size(); at++) {
            if (timing.admits(urgencies.get(at))) {
                states.add(all.get(at));
            }
        }
        return states;
    }

    @Override
    public List<DeviceState> states() {
        return all;
    }

    @Override
    public List<DeviceState> resting() {
        return resting;
    }

    @Override
    public boolean mayBeBusy() {
        return urgencies.contains(Move.Urgency.PROMPT);
    }

    @Override
    public RuleHits hits() {
        return hits;
    }

    /** Whether the device has no choice of where it ends up. */
    boolean hasOneEnd() {
        return resting.size() == 1 && !hasOptionalMoves && resting.get(0).isRoutine();
    }

    /** Makes one of the states that differ only in how they came about. It keeps the hits and the bytes that all of them have. */
    private static Collection<DeviceState> merged(List<DeviceState> states) {
        if (states.size() == 1) {
            return states;
        }
        Map<DeviceState, DeviceState> merged = new LinkedHashMap<>();
        states.forEach(state -> merged.merge(state.essentials(), state, DeviceState::or));
        return merged.values();
    }
}
