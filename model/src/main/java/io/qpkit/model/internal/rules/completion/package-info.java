/** The {@code completion.*} rules: checks the result of {@code ibv_poll_cq} against the expected completions. */
@NullMarked
package io.qpkit.model.internal.rules.completion;

import org.jspecify.annotations.NullMarked;
