/** The {@code explain} command, for one question or a table of them. */
@NullMarked
package io.qpkit.cli.explain;

import org.jspecify.annotations.NullMarked;
