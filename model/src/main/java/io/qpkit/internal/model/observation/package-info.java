/**
 * What the model is told: a verbs call together with its answer. It uses only the vocabulary.
 */
@NullMarked
package io.qpkit.internal.model.observation;

import org.jspecify.annotations.NullMarked;
