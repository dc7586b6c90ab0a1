package io.qpkit.cli.device;

import io.qpkit.internal.kit.scenario.Case;
import org.jspecify.annotations.Nullable;

/** @param yaml the text that the case was read from, or null for a case of the suite */
public record SelectedCase(Case subject, @Nullable String yaml) {}
