package io.qpkit.model.internal.state;

import io.qpkit.verbs.Pd;
import io.qpkit.verbs.RecvWr;

/** One shared receive queue. {@code size} is the least that the device has promised, and a limit of zero is disarmed. */
public record SharedReceiveQueue(Pd pd, Fifo<RecvWr> entries, int size, boolean resized, int limit) {
    @Override
    public int hashCode() {
        return entries.size() * 31 + limit;
    }

    public SharedReceiveQueue withEntries(Fifo<RecvWr> changed) {
        return new SharedReceiveQueue(pd, changed, size, resized, limit);
    }

    public SharedReceiveQueue resizedTo(int changed) {
        return new SharedReceiveQueue(pd, entries, changed, true, limit);
    }

    public SharedReceiveQueue reportedAs(int exact) {
        return new SharedReceiveQueue(pd, entries, exact, false, limit);
    }

    public SharedReceiveQueue withLimit(int changed) {
        return new SharedReceiveQueue(pd, entries, size, resized, changed);
    }
}
