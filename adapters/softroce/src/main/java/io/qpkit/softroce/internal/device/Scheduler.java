package io.qpkit.softroce.internal.device;

/** Decides when the engine runs. Each method is called with the device's lock held once. */
interface Scheduler {
    long nowNs();

    /** A caller has looked and found nothing. Runs the engine briefly, without blocking. */
    void poll();

    /** Delivers what the device has already sent to itself, so that a call does not overtake an earlier packet. */
    void catchUp();

    /** As {@link io.qpkit.verbs.Device#await}. */
    void await(long deadlineNs);

    /** A call is ending, and may have left work or started a timer. */
    void afterCall();

    /** The caller is about to block elsewhere, so the device's own thread, if it has one, takes over now. */
    void handOverToThread();

    void close();
}
