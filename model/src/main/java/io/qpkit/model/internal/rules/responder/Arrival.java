package io.qpkit.model.internal.rules.responder;

import io.qpkit.internal.rules.RequestError;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Send;
import java.util.List;

/** What came of a message at the responder, and so what its sender learns. */
public sealed interface Arrival {
    DeviceState state();

    /** The request is decided. */
    record Answered(DeviceState state, Send.Result result) implements Arrival {}

    /** The responder did something that leaves the request to be tried at once again. */
    record Again(DeviceState state) implements Arrival {}

    /** An RC request met no responder, or one that waits for another PSN. */
    record Unanswered(DeviceState state, RequestError error) implements Arrival {}

    /** An RC request was carried out, and its answer went elsewhere. */
    record AnswerLost(DeviceState state) implements Arrival {}

    /** An RC request found no receive. */
    record NotReady(DeviceState state, int minRnrTimer) implements Arrival {}

    static Arrival success(DeviceState state) {
        return new Answered(state, Send.Result.success(List.of()));
    }

    static List<Arrival> beyondTheRules(DeviceState state, String why) {
        return List.of(new Again(state.beyondTheRules(why)));
    }
}
