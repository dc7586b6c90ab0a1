package io.qpkit.internal.model;

import io.qpkit.internal.model.rule.RuleHits;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.Move;
import io.qpkit.model.internal.transport.Moves;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A set of worlds that holds, with each, every world that the device can go on to by itself. */
final class Worlds {
    /** More than this takes too long to follow. */
    static final int MOST = 20_000;

    private final List<DeviceState> all;
    private final List<DeviceState> settled;
    private final List<DeviceState> resting;
    private final @Nullable String unknown;

    private Worlds(
            List<DeviceState> all, List<DeviceState> settled, List<DeviceState> resting, @Nullable String unknown) {
        this.all = all;
        this.settled = settled;
        this.resting = resting;
        this.unknown = unknown;
    }

    static Worlds reachableFrom(Context context, List<DeviceState> starts) {
        List<DeviceState> all = new ArrayList<>(starts.size() == 1 ? starts : new LinkedHashSet<>(starts));
        List<DeviceState> settled = new ArrayList<>();
        List<DeviceState> resting = new ArrayList<>();
        // Most of the time there is one world and nothing to do in it, and then nothing need be hashed.
        Set<DeviceState> seen = null;
        for (int next = 0; next < all.size(); next++) {
            DeviceState world = all.get(next);
            if (world.unknown() != null || all.size() > MOST) {
                return new Worlds(
                        all,
                        settled,
                        resting,
                        Objects.requireNonNullElse(
                                world.unknown(),
                                "the requests in flight can be in more than " + MOST + " states; poll more often"));
            }
            Move.Urgency most = Move.Urgency.OPTIONAL;
            for (Move move : Moves.from(context, world)) {
                seen = seen == null ? new HashSet<>(all) : seen;
                if (seen.add(move.world())) {
                    all.add(move.world());
                }
                most = move.urgency().compareTo(most) > 0 ? move.urgency() : most;
            }
            if (most != Move.Urgency.PROMPT) {
                settled.add(world);
            }
            if (most == Move.Urgency.OPTIONAL) {
                resting.add(world);
            }
        }
        return new Worlds(all, settled, resting, null);
    }

    /** Makes one of the worlds that differ only in how they came about. It keeps the notes and the bytes that all of them have. */
    static List<DeviceState> merged(List<DeviceState> worlds) {
        if (worlds.size() == 1) {
            return worlds;
        }
        Map<DeviceState, DeviceState> byEssence = new LinkedHashMap<>();
        worlds.forEach(world -> byEssence.merge(world.essence(), world, DeviceState::or));
        return List.copyOf(byEssence.values());
    }

    static RuleHits commonNotes(List<DeviceState> worlds) {
        RuleHits common = worlds.get(0).notes();
        for (DeviceState world : worlds.subList(1, worlds.size())) {
            common = common.filter(world.notes(), true);
        }
        return common;
    }

    /** Why the set is incomplete, if it is. */
    Optional<String> unknown() {
        return Optional.ofNullable(unknown);
    }

    /** Whether an observation has left every world as it was, as an empty poll mostly does. */
    @SuppressWarnings("ReferenceEquality")
    boolean areExactly(List<DeviceState> others) {
        return others.size() == all.size()
                && IntStream.range(0, all.size()).allMatch(at -> others.get(at) == all.get(at));
    }

    List<DeviceState> all() {
        return all;
    }

    /** Those in which only timers are left to run. */
    List<DeviceState> settled() {
        return settled;
    }

    /** Those in which the device need do nothing more. */
    List<DeviceState> resting() {
        return resting;
    }
}
