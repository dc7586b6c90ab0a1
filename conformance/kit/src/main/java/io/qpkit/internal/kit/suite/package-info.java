/** Generates the conformance suite from the rules. A case only makes the calls: the model, and never the case, says what must come of it. */
@NullMarked
package io.qpkit.internal.kit.suite;

import org.jspecify.annotations.NullMarked;
