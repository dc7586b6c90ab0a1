/**
 * Starts a program under the recording library, and reads what that writes. It uses only the vocabulary, and judges
 * nothing.
 */
@NullMarked
package io.qpkit.internal.trace;

import org.jspecify.annotations.NullMarked;
