/**
 * What qpkit's own modules share with the loader: YAML with places, names with suggestions, and the tables behind
 * range and fault rules. Not for outside use; it may change in any release.
 */
@NullMarked
package io.qpkit.internal.rules;

import org.jspecify.annotations.NullMarked;
