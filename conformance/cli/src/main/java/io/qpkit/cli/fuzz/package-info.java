/** The {@code fuzz} command. */
@NullMarked
package io.qpkit.cli.fuzz;

import org.jspecify.annotations.NullMarked;
