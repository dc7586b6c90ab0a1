/**
 * Says whether one modify is legal, why, and how to mend it. It uses the rules alone, and no device.
 */
@NullMarked
package io.qpkit.internal.explain;

import org.jspecify.annotations.NullMarked;
