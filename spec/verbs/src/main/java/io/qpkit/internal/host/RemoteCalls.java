package io.qpkit.internal.host;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;

/** What has to happen beside the device: access to registered memory, waits and races. */
public interface RemoteCalls {
    /** Calls that one thread makes, after spinning so many times. Each makes at most one call of a device. */
    record Lane<T>(List<Supplier<T>> calls, int spins) {}

    /** No buffer that has been registered is used any more. */
    void releaseMemory();

    /** Copies part of a buffer that has been registered to the device's side. */
    void writeMemory(ByteBuffer memory, int offset, int length);

    /** Copies buffers that have been registered back from the device's side. */
    void readMemory(List<ByteBuffer> buffers);

    /** The polls, queries and reads that follow are those that {@link #awaitChange} repeats. */
    void beginLook();

    /** Returns when a call of the look would be answered differently. The caller must then make the same look again. */
    void awaitChange(long mostNs);

    void sleep(long ns);

    /** Runs the lanes at once on the device's side. Each supplier is called twice, and the first time gets no answer. */
    <T> List<List<T>> race(List<Lane<T>> lanes);
}
