/** Seeded bugs: wrappers that give any device one bug of a kind that real drivers have had. They use only the verbs, and know nothing of the model or the suite. */
@NullMarked
package io.qpkit.internal.kit.inject;

import org.jspecify.annotations.NullMarked;
