/** The commands for a user's own program: {@code exec}, {@code trace} and {@code judge}. */
@NullMarked
package io.qpkit.cli.exec;

import org.jspecify.annotations.NullMarked;
