/**
 * The states of a QP as a graph, for finding routes. It uses only the rules.
 */
@NullMarked
package io.qpkit.internal.model.graph;

import org.jspecify.annotations.NullMarked;
