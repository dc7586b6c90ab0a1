/** The commands that run cases, {@code run} and {@code replay}, and the list of seeded bugs. */
@NullMarked
package io.qpkit.cli.run;

import org.jspecify.annotations.NullMarked;
