/** The states that each group of QPs may be in, and how an observation narrows them. It knows no rule by name. */
@NullMarked
package io.qpkit.model.internal.search;

import org.jspecify.annotations.NullMarked;
