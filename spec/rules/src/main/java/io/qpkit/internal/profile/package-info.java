/** Driver profiles: what one driver is known to do, as YAML, with its reader and writer. It may use the rule book, and knows nothing of runs. */
@NullMarked
package io.qpkit.internal.profile;

import org.jspecify.annotations.NullMarked;
