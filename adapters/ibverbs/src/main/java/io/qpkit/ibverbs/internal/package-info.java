/** A libibverbs device, whose calls a {@link io.qpkit.ibverbs.internal.Transport} takes to C: through JNI, or to an agent. */
@NullMarked
package io.qpkit.ibverbs.internal;

import org.jspecify.annotations.NullMarked;
