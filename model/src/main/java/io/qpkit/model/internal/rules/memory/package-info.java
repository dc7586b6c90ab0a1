/** The {@code data.*} rules and fast registration: what requests do to registered memory, and what a reader must find there. */
@NullMarked
package io.qpkit.model.internal.rules.memory;

import org.jspecify.annotations.NullMarked;
