/** Which rules judge which call, for one state at a time. */
@NullMarked
package io.qpkit.model.internal.checks;

import org.jspecify.annotations.NullMarked;
