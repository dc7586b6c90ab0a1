/** The judge: observations go in, and the rules that they keep and break come out. */
@NullMarked
package io.qpkit.internal.model;

import org.jspecify.annotations.NullMarked;
