/** The {@code post.*} and {@code ops.post-*} rules: whether a request had to be accepted or refused, and where it then stands. */
@NullMarked
package io.qpkit.model.internal.rules.post;

import org.jspecify.annotations.NullMarked;
