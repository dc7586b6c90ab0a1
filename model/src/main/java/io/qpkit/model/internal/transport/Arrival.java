package io.qpkit.model.internal.transport;

import io.qpkit.internal.rules.Fault;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Send;

/** What came of a message at the responder, and so what its sender learns. */
sealed interface Arrival {
    DeviceState world();

    /** The request is decided. */
    record Answered(DeviceState world, Send.Result result) implements Arrival {}

    /** The responder did something that leaves the request to be tried at once again. */
    record Again(DeviceState world) implements Arrival {}

    /** An RC request met no responder, or one that waits for another PSN. */
    record Unanswered(DeviceState world, Fault fault) implements Arrival {}

    /** An RC request was carried out, and its answer went elsewhere. */
    record AnswerLost(DeviceState world) implements Arrival {}

    /** An RC request found no receive. */
    record NotReady(DeviceState world, int minRnrTimer) implements Arrival {}
}
