package io.qpkit.internal.kit.run;

/** How much time a run gives a device before it blames it. */
public enum Pace {
    /** A failure that a short wait could explain is tried again without short waits. */
    USUAL,
    /** Such a failure is only marked, and a departure that the profile lists as {@code sometimes} gets a short wait. */
    SEARCHING,
    /** As usual, but with a short deadline. */
    SHRINKING
}
