/** Walks every state that the model admits within small bounds, and checks invariants that no rule file states. It uses the judge and no device. */
@NullMarked
package io.qpkit.internal.model.verify;

import org.jspecify.annotations.NullMarked;
