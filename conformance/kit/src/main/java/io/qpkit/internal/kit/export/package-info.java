/** Writes what a failed case did as a C program that needs only libibverbs. It works from the calls that were made, so it holds no rule and no default of its own. */
@NullMarked
package io.qpkit.internal.kit.export;

import org.jspecify.annotations.NullMarked;
