/**
 * One state that a group of QPs may be in, as immutable values, and what can be read off it. It judges nothing.
 */
@NullMarked
package io.qpkit.model.internal.state;

import org.jspecify.annotations.NullMarked;
