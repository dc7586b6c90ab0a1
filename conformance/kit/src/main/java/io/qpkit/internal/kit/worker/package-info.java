/** Runs cases in a second process, so that a provider which crashes or hangs costs one case and no more. It may use the runner and the results. */
@NullMarked
package io.qpkit.internal.kit.worker;

import org.jspecify.annotations.NullMarked;
