/**
 * What the preloaded library offers qpkit's other modules: how to start a program on it, and where to plug in
 * seeded bugs and explanations. It does not use the library's own package.
 */
@NullMarked
package io.qpkit.internal.preload;

import org.jspecify.annotations.NullMarked;
