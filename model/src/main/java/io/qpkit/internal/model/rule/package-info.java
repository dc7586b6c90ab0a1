/**
 * The model's view of a rule book: rules by name, and the outcomes that each admits. It uses only the rules.
 */
@NullMarked
package io.qpkit.internal.model.rule;

import org.jspecify.annotations.NullMarked;
