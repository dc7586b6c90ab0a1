package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.verbs.Handle;
import java.util.List;

/** The judge, for one world at a time. The explorer walks the model through it. */
public final class Successors {
    private static final Labels UNNAMED = new Labels() {
        @Override
        public String of(Handle handle) {
            return "";
        }

        @Override
        public String at(long addr) {
            return "";
        }
    };

    private Successors() {}

    /** The worlds that one call, with one request or completion at the most, leads to; none if it breaks a rule. */
    public static List<DeviceState> of(Context context, DeviceState world, Observation observation) {
        return Parts.of(context, UNNAMED, History.EMPTY, observation).get(0).apply(world) instanceof Ruling.Holds holds
                ? holds.worlds()
                : List.of();
    }
}
