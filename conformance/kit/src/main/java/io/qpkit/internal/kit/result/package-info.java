/**
 * What a run found, as plain data. The runner makes it and the reports read it.
 */
@NullMarked
package io.qpkit.internal.kit.result;

import org.jspecify.annotations.NullMarked;
