/**
 * Judges the trace of a program, which shows one end of each connection and not all that the device did. It applies the
 * model's checks of single calls, and says "unknown" where a verdict would need more.
 */
@NullMarked
package io.qpkit.internal.kit.trace;

import org.jspecify.annotations.NullMarked;
