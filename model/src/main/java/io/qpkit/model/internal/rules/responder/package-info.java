/** What a responder does with a message: it drops it, fails it, or carries it out. */
@NullMarked
package io.qpkit.model.internal.rules.responder;

import org.jspecify.annotations.NullMarked;
