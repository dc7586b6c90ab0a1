package io.qpkit.internal.kit.scenario;

import org.jspecify.annotations.Nullable;

/**
 * A scenario under the id by which runs select and report it.
 *
 * @param layout null unless it was read from a user's file
 */
public record Case(String id, Scenario scenario, @Nullable Layout layout) {
    /** The id of every random scenario. */
    public static final String FUZZ = "fuzz";

    public Case(String id, Scenario scenario) {
        this(id, scenario, null);
    }
}
