package io.qpkit.internal.kit.scenario;

/** A scenario under the id by which runs select and report it. */
public record Case(String id, Scenario scenario) {}
