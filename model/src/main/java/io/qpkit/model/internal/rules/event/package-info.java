/** The {@code event.*}, {@code cq.*}, {@code sqd.*} and {@code migration.*} rules: what raises an event, and whether it came. */
@NullMarked
package io.qpkit.model.internal.rules.event;

import org.jspecify.annotations.NullMarked;
