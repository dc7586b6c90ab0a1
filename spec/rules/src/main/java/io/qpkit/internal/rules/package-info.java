/**
 * The loader of the rules, and what qpkit's other modules share with it: YAML with line numbers, names with
 * suggestions, and the tables behind range and error rules.
 */
@NullMarked
package io.qpkit.internal.rules;

import org.jspecify.annotations.NullMarked;
