package io.qpkit.ibverbs.internal;

import java.nio.ByteBuffer;

/** Takes a call to where libibverbs is. Structures cross as 64-bit words, so Java depends on no C layout. */
public interface Transport {
    /** The call failed and gave no errno. */
    int NO_ERRNO = -1;

    /** The call was not made, since C had no memory for its arguments. */
    int NO_MEMORY_FOR_CALL = -2;

    /** Sends the words that were put, and leaves the answer in their place. Returns 0, an errno or one of the above. */
    int call(Call call, Words words);

    /** Where libibverbs finds the bytes of a direct buffer. */
    long addressOf(ByteBuffer memory);

    /** Lets the device work for a moment, and for no longer than this. */
    void pause(long mostNs);

    /** A device has been opened and probed, and has no objects. */
    default void opened(String name, long context) {}

    /** A device is about to be closed. It is {@code empty} if it agreed to destroy each of its objects. */
    default void closing(String name, long context, boolean empty) {}
}
