/** The fuzzer. jqwik generates and shrinks a list of choices, which expands into a scenario; the runner and the model treat that like any other. */
@NullMarked
package io.qpkit.internal.kit.fuzz;

import org.jspecify.annotations.NullMarked;
