/** What a QP does by itself with its sends: it transmits, retries and completes them. */
@NullMarked
package io.qpkit.model.internal.rules.requester;

import org.jspecify.annotations.NullMarked;
