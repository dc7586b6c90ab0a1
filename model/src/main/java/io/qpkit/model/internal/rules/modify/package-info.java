/** The {@code transition.*}, {@code range.*}, {@code modify.*} and {@code query.*} rules: {@code ibv_modify_qp} and {@code ibv_query_qp}. */
@NullMarked
package io.qpkit.model.internal.rules.modify;

import org.jspecify.annotations.NullMarked;
