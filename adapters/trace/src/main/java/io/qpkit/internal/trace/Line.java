package io.qpkit.internal.trace;

/**
 * One line of a trace.
 *
 * @param ns the wall clock when it was written
 * @param thread the same for all the lines of one thread
 */
public record Line(long number, long ns, int thread, Entry entry) {}
