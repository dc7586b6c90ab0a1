/** Runs scenarios: turns steps into calls on a device, waits with deadlines, and has the model judge each answer. It sees only what verbs show. */
@NullMarked
package io.qpkit.internal.kit.run;

import org.jspecify.annotations.NullMarked;
