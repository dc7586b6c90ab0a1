package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.World;
import io.qpkit.rules.internal.Fault;

/** What came of a message at the responder, and so what its sender learns. */
sealed interface Arrival {
    World world();

    /** The request is decided. */
    record Answered(World world, Send.Result result) implements Arrival {}

    /** The responder did something that leaves the request to be tried at once again. */
    record Again(World world) implements Arrival {}

    /** An RC request met no responder, or one that waits for another PSN. */
    record Unanswered(World world, Fault fault) implements Arrival {}

    /** An RC request was carried out, and its answer went elsewhere. */
    record AnswerLost(World world) implements Arrival {}

    /** An RC request found no receive. */
    record NotReady(World world, int minRnrTimer) implements Arrival {}
}
