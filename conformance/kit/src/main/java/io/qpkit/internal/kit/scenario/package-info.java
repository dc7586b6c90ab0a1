/** Scenarios: plain steps that state no expected result, and their YAML form. Generated cases and files written by hand are the same type. It uses the rules' YAML reader, and no device. */
@NullMarked
package io.qpkit.internal.kit.scenario;

import org.jspecify.annotations.NullMarked;
