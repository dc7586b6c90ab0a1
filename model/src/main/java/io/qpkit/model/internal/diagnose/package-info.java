/** What a failure message needs to know of the past, and of where a completion stands in its queue. */
@NullMarked
package io.qpkit.model.internal.diagnose;

import org.jspecify.annotations.NullMarked;
