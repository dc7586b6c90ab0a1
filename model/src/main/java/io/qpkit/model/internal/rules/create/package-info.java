/** The {@code create.*} and {@code destroy.*} rules: the calls that make objects, attach them to groups and destroy them. */
@NullMarked
package io.qpkit.model.internal.rules.create;

import org.jspecify.annotations.NullMarked;
