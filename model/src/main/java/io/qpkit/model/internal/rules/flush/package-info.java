/** The {@code flush.*}, {@code error.*} and {@code reset.*} rules: what ERR, SQE and RESET do to a QP's requests. */
@NullMarked
package io.qpkit.model.internal.rules.flush;

import org.jspecify.annotations.NullMarked;
