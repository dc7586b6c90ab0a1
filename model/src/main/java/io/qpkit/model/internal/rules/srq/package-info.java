/** The {@code srq.*} rules: taking receives from a shared receive queue, its limit, the last WQE, and its modify and query. */
@NullMarked
package io.qpkit.model.internal.rules.srq;

import org.jspecify.annotations.NullMarked;
