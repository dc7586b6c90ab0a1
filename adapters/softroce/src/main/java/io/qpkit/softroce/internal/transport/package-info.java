/**
 * Queue pairs: their state machine, the requester, completer and responders that move their packets, and the
 * {@link io.qpkit.softroce.internal.transport.Policies} that drivers override. It runs on one thread at a time.
 */
@NullMarked
package io.qpkit.softroce.internal.transport;

import org.jspecify.annotations.NullMarked;
