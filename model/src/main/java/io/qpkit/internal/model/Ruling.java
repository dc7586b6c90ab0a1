package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.rules.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What one world makes of one observation. */
sealed interface Ruling {
    /** The worlds that it leads to. */
    record Holds(List<DeviceState> worlds) implements Ruling {}

    /** When every world objects, the one with the highest {@code agreement} is the one that the device was nearest to. */
    record Objection(Rule rule, String expected, int agreement, boolean mayMend, ObservedPart culprit)
            implements Ruling {
        Objection(Rule rule, String expected, int agreement, boolean mayMend) {
            this(rule, expected, agreement, mayMend, ObservedPart.WHOLE);
        }

        Objection at(ObservedPart part) {
            return new Objection(rule, expected, agreement, mayMend, part);
        }

        Objection(Rule rule, String expected) {
            this(rule, expected, 0, false);
        }
    }

    /** An objection of no agreement that is costly to word. Mostly another world holds, and nobody asks. */
    record Unworded(Supplier<Objection> objection) implements Ruling {}

    static Ruling of(DeviceState world) {
        return new Holds(List.of(world));
    }

    static Ruling beyond(DeviceState world, String why) {
        return of(world.beyondTheRules(why));
    }

    /** Holds if any does; otherwise the objection that agrees most. */
    static Ruling anyOf(List<Ruling> rulings) {
        List<DeviceState> worlds = new ArrayList<>();
        Objection nearest = null;
        for (Ruling ruling : rulings) {
            if (ruling instanceof Holds holds) {
                worlds.addAll(holds.worlds());
            } else if (ruling instanceof Objection objection
                    && (nearest == null || objection.agreement() > nearest.agreement())) {
                nearest = objection;
            }
        }
        return worlds.isEmpty() && nearest != null ? nearest : new Holds(worlds);
    }

    default Ruling then(Function<DeviceState, Ruling> next) {
        if (!(this instanceof Holds holds)) {
            return this;
        }
        return holds.worlds().size() == 1 ? next.apply(holds.worlds().get(0)) : anyOf(Seq.map(holds.worlds(), next));
    }

    default Ruling map(UnaryOperator<DeviceState> change) {
        return then(world -> of(change.apply(world)));
    }

    default Ruling branch(Function<DeviceState, List<DeviceState>> change) {
        return then(world -> new Holds(change.apply(world)));
    }
}
