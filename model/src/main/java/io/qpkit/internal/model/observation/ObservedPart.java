package io.qpkit.internal.model.observation;

import io.qpkit.verbs.QpField;

/** The part of an observation that broke a rule. */
public sealed interface ObservedPart {
    ObservedPart WHOLE = new Whole();

    /** No one part: the call's result, a query's state, a completion or an event. */
    record Whole() implements ObservedPart {}

    /** A member in the answer to a query. */
    record Member(QpField field) implements ObservedPart {}

    /** The address vector in the answer to a query. */
    record Route() implements ObservedPart {}

    /** A byte of memory. */
    record Octet(long addr, byte expected, byte found) implements ObservedPart {}

    /** The completion at that position in its batch. */
    record Entry(int position) implements ObservedPart {}
}
