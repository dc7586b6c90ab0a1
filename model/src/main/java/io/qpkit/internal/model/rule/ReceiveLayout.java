package io.qpkit.internal.model.rule;

/** Where a message lies in its receive. */
public final class ReceiveLayout {
    /** A datagram starts behind the room for a GRH, whether or not it had one. */
    public static final int GRH_BYTES = 40;

    private ReceiveLayout() {}
}
