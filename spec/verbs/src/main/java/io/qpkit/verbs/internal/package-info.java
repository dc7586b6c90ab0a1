/** What the runner needs of a device that is outside this process, beyond {@link io.qpkit.verbs.Device}. Not public API. */
@NullMarked
package io.qpkit.verbs.internal;

import org.jspecify.annotations.NullMarked;
