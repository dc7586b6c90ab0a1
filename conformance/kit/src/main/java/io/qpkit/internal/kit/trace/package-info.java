/**
 * Feeds the trace of a program to the model and words its verdicts, saying "unknown" where the trace lacks what a verdict
 * needs. It also compares the two ends of each connection, which no one trace shows.
 */
@NullMarked
package io.qpkit.internal.kit.trace;

import org.jspecify.annotations.NullMarked;
