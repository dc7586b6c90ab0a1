package io.qpkit.cli.site;

import io.qpkit.internal.profile.Profile;
import io.qpkit.internal.profile.Profiles;
import io.qpkit.rules.Level;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.QpType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The shipped profiles, side by side. */
final class Drivers {
    /** What one profile says. {@code word} is empty where it says nothing. */
    record Entry(String profile, String word, boolean departs) {}

    record Row(String name, @Nullable Rule rule, List<Entry> entries) {}

    record Section(String heading, String anchor, String legend, List<Row> rows) {}

    private final RuleBook rules;
    private final List<Profile> profiles;

    Drivers(RuleBook rules) {
        this.rules = rules;
        this.profiles = new Profiles(rules).shipped();
    }

    List<Profile> profiles() {
        return profiles;
    }

    List<Section> sections() {
        return List.of(
                new Section("Types and features", "features", "Whether the driver has it.", capabilities()),
                new Section(
                        "Choices",
                        "choices",
                        "The outcome that the driver takes where a rule leaves it free.",
                        rows(true)),
                new Section(
                        "Departures", "departures", "What the driver does in place of what a rule asks.", rows(false)));
    }

    /** Of the profiles that speak of the rule. */
    List<Entry> on(Rule rule) {
        return entries(rule).stream().filter(entry -> !entry.word().isEmpty()).toList();
    }

    private List<Row> capabilities() {
        return Stream.concat(
                        ReferenceSite.TYPES.stream().map(QpType::name),
                        Arrays.stream(Feature.values()).map(Feature::name))
                .map(name -> new Row(
                        name,
                        null,
                        profiles.stream()
                                .map(profile -> capability(profile, name))
                                .toList()))
                .toList();
    }

    private static Entry capability(Profile profile, String name) {
        Boolean has = profile.capabilities().get(name);
        return new Entry(profile.name(), has == null ? "" : has ? "yes" : "no", Boolean.FALSE.equals(has));
    }

    private List<Row> rows(boolean free) {
        return rules.rules().stream()
                .filter(rule -> (rule.level() == Level.MAY) == free && !on(rule).isEmpty())
                .map(rule -> new Row(rule.id(), rule, entries(rule)))
                .toList();
    }

    private List<Entry> entries(Rule rule) {
        return profiles.stream().map(profile -> entry(profile, rule)).toList();
    }

    private static Entry entry(Profile profile, Rule rule) {
        List<String> departures = profile.departures().stream()
                .filter(departure -> departure.rule().equals(rule))
                .map(departure -> Objects.requireNonNullElse(departure.outcome(), "breaks"))
                .toList();
        Set<String> words = new TreeSet<>(profile.choices().getOrDefault(rule, Set.of()));
        words.addAll(departures);
        return new Entry(profile.name(), String.join(", ", words), !departures.isEmpty());
    }
}
