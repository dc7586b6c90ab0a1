package io.qpkit.internal.kit.result;

import io.qpkit.rules.Rule;

/** The outcome of a {@code may} rule that the device took. */
public record Choice(Rule rule, String outcome) {}
