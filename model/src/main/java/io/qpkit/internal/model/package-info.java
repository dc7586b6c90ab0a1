/** Judges observations. It keeps every world that the device may be in, and an observation that fits none of them is a violation. Pure: it calls no device and reads no clock. */
@NullMarked
package io.qpkit.internal.model;

import org.jspecify.annotations.NullMarked;
