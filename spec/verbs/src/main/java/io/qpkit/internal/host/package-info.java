/** What the runner and the adapters share about a device that is outside this process. Not public API. */
@NullMarked
package io.qpkit.internal.host;

import org.jspecify.annotations.NullMarked;
