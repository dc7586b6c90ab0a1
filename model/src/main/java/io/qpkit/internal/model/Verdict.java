package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.rules.Rule;
import java.util.List;

/** What the model makes of one observation. */
public sealed interface Verdict {
    /** It is legal. {@code notes} are the rules that it has, for the first time, shown to apply. */
    record Accepted(Model next, List<RuleHit> notes) implements Verdict {}

    /** It is not. With {@code mayMend}, a sound device can show this for a moment, so the caller should look again. */
    record Violated(Rule rule, String expected, boolean mayMend, ObservedPart culprit) implements Verdict {}

    /** The rules do not say what happens from here on. */
    record Undecided(String why) implements Verdict {}
}
