package io.qpkit.internal.explain;

import io.qpkit.internal.profile.Profile;
import io.qpkit.internal.profile.Profiles;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Feature;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the shipped profiles say of a rule. They are read on the first question, which most answers never ask. */
public final class Drivers {
    private final RuleBook rules;
    private @Nullable List<Profile> profiles;

    public Drivers(RuleBook rules) {
        this.rules = rules;
    }

    /** Those that take the outcome, always or at times. */
    List<String> taking(Rule rule, String outcome) {
        return named(profile -> profile.choices().getOrDefault(rule, Set.of()).contains(outcome)
                || profile.departures().stream()
                        .anyMatch(known -> known.rule() == rule && outcome.equals(known.outcome())));
    }

    /** Those that take no other outcome of a {@code may} rule. */
    public List<String> alwaysTaking(Rule rule, String outcome) {
        return named(profile -> Set.of(outcome).equals(profile.choices().get(rule)));
    }

    /** Those that are known to break the rule outright. */
    public List<String> breaking(Rule rule) {
        return named(profile ->
                profile.departures().stream().anyMatch(known -> known.rule() == rule && known.outcome() == null));
    }

    public List<String> lacking(Feature feature) {
        return named(profile -> !profile.capabilities().getOrDefault(feature.name(), true));
    }

    /** For a refused modify to SQD. */
    public Advice.Suspect noSqd() {
        return new Advice.Suspect(
                "The driver has no SQD, as on " + String.join(", ", lacking(Feature.SQD)) + ".",
                "Go through RESET, and connect again.",
                "the profiles");
    }

    /** Each outcome of the rule, with the drivers that take it. */
    public TextBlock describe(Rule rule, TextBlock block) {
        for (Rule.Outcome outcome : rule.outcomes()) {
            List<String> drivers = taking(rule, outcome.name());
            block.field(
                    outcome.name(),
                    outcome.description()
                            + (drivers.isEmpty() ? "" : " Profiles: " + String.join(", ", drivers) + "."));
        }
        return block;
    }

    private List<String> named(Predicate<Profile> wanted) {
        if (profiles == null) {
            profiles = new Profiles(rules).shipped();
        }
        return profiles.stream().filter(wanted).map(Profile::name).toList();
    }
}
