/** The {@code verify} command, which explores the model. */
@NullMarked
package io.qpkit.cli.verify;

import org.jspecify.annotations.NullMarked;
