package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.model.internal.state.DeviceState;
import java.util.List;

/** One thing that the device may do next, and the world that it leads to. */
public record Move(DeviceState world, Urgency urgency) {
    /** From the least to the most pressing. */
    public enum Urgency {
        /** The device may never do it. */
        OPTIONAL,
        /** It does it when a timer expires. */
        TIMED,
        /** It does it as soon as it can. */
        PROMPT
    }

    static List<Move> all(List<DeviceState> worlds, Urgency urgency) {
        return Seq.map(worlds, world -> new Move(world, urgency));
    }
}
