package io.qpkit.model.internal.search;

import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Move;
import io.qpkit.model.internal.state.RuleHits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** States one by one. With each, the list holds every state that the device can go on to by itself. */
final class ListedStates implements StateSet {
    /** More than this takes too long to follow. */
    static final int MOST = 20_000;

    /** With more than this, a further post is cheaper to follow by bounds. */
    static final int FEW = 9;

    /** Where no peer is followed, states differ only in which of several requests with one wr_id has completed. */
    private static final int MOST_WITHOUT_PEERS = 64;

    /** In a trace, each of a million calls would pay for every one of them. */
    private static final int MOST_IN_A_TRACE = 8;

    private final DeviceRules rules;
    private final List<DeviceState> all;
    private final List<DeviceState> settled;
    private final List<DeviceState> resting;
    private final boolean hasOptionalMoves;
    private final RuleHits hits;

    private ListedStates(
            DeviceRules rules,
            List<DeviceState> all,
            List<DeviceState> settled,
            List<DeviceState> resting,
            boolean hasOptionalMoves) {
        this.rules = rules;
        this.all = all;
        this.settled = settled;
        this.resting = resting;
        this.hasOptionalMoves = hasOptionalMoves;
        this.hits = StateSet.sharedHits(all);
    }

    static StateSet reachableFrom(DeviceRules rules, List<DeviceState> starts) {
        List<DeviceState> all = new ArrayList<>(merged(starts));
        List<DeviceState> settled = new ArrayList<>(1);
        List<DeviceState> resting = new ArrayList<>(1);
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
                return new ListedStates(rules, List.of(one), List.of(one), List.of(one), false);
            }
            if (all.size() > MOST_WITHOUT_PEERS && !state.followsPeers()) {
                return new Unjudged("too many requests have the same wr_id to tell them apart");
            }
            if (all.size() > MOST) {
                return BoundedStates.guessing(rules, all.get(0));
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
            if (most != Move.Urgency.PROMPT) {
                settled.add(state);
            }
            if (most == Move.Urgency.OPTIONAL) {
                resting.add(state);
            }
        }
        return new ListedStates(rules, all, settled, resting, hasOptionalMoves);
    }

    @Override
    public Result after(Step step) {
        return (step.kind() == Step.Kind.POST && all.size() > FEW
                        ? BoundedStates.of(rules, this)
                        : Optional.<BoundedStates>empty())
                .map(bounded -> bounded.after(step))
                .orElseGet(() -> listAfter(step));
    }

    @SuppressWarnings("ReferenceEquality")
    Result listAfter(Step step) {
        List<DeviceState> candidates =
                switch (step.timing()) {
                    case NOTHING -> all;
                    case SETTLED -> settled;
                    case RESTING -> resting;
                };
        List<DeviceState> fitting = new ArrayList<>(candidates.size());
        boolean unchanged = true;
        for (DeviceState state : candidates) {
            for (DeviceState next : step.apply(state)) {
                if (!next.isViolated()) {
                    unchanged &= fitting.size() < all.size() && next == all.get(fitting.size());
                    fitting.add(next);
                }
            }
        }
        if (fitting.isEmpty()) {
            NearestStates nearest = NearestStates.of(rules, step, candidates, this);
            return new Result(reachableFrom(rules, nearest.states()), nearest.violations());
        }
        return new Result(unchanged && fitting.size() == all.size() ? this : reachableFrom(rules, fitting), List.of());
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
        return settled.size() < all.size();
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
