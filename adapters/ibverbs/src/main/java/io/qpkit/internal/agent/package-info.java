/** The kit's side of qpkit-agent: taking it to a host, speaking its protocol, and noticing its loss. */
@NullMarked
package io.qpkit.internal.agent;

import org.jspecify.annotations.NullMarked;
