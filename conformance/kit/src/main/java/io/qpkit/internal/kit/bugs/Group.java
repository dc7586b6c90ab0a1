package io.qpkit.internal.kit.bugs;

import io.qpkit.internal.kit.run.Symptom;
import io.qpkit.internal.model.lists.Seq;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Failures that are taken to have one cause, and what their cases have in common. */
final class Group {
    private static final double EVIDENCE_NEEDED = 5;
    private static final double COST_OF_WIDENING = 2.5;

    /** Added to each count of cases, since a count of one or none says little. */
    private static final double SMOOTHING = 2;

    private final List<Sighting> sightings;
    private final Set<Symptom> symptoms;
    private final @Nullable Set<String> common;

    /** The cases that do what those of one of its symptoms have in common. Going by all at once, a mixed group would take in anything. */
    private final BitSet reach = new BitSet();

    private final List<Sighting> followOns = new ArrayList<>();

    static Group ofOneSymptom(List<Sighting> sightings) {
        Group group = new Group(sightings);
        if (group.common != null) {
            group.reach.or(SuiteIndex.STANDARD.having(group.common));
        }
        return group;
    }

    static Group of(List<Group> parts) {
        Group group = new Group(Seq.flatMap(parts, Group::sightings));
        parts.forEach(part -> group.reach.or(part.reach));
        return group;
    }

    private Group(List<Sighting> sightings) {
        this.sightings = sightings;
        this.symptoms = sightings.stream().map(Sighting::symptom).collect(Collectors.toSet());
        Set<String> shared = null;
        for (Sighting sighting : sightings) {
            shared = both(shared, sighting.features());
        }
        this.common = shared;
    }

    /** Those that came first in their cases. */
    List<Sighting> sightings() {
        return sightings;
    }

    /** Those that came behind another failure. */
    List<Sighting> followOns() {
        return followOns;
    }

    boolean shows(Symptom symptom) {
        return symptoms.contains(symptom);
    }

    /** Whether the case does all that this group's cases have in common. */
    boolean covers(Sighting other) {
        return common != null && other.features() != null && other.features().containsAll(common);
    }

    /**
     * Above 0 if the two should be one. In bits: the likeness of their symptoms, plus how rare the things
     * are that all their cases do, less how many more cases do these things than either group reaches.
     */
    double evidenceForOneCause(Group other) {
        if (Stream.concat(symptoms.stream(), other.symptoms.stream()).anyMatch(Symptom::isKernelReport)) {
            return 0;
        }
        double likeness = symptoms.stream()
                .flatMapToDouble(own -> other.symptoms.stream().mapToDouble(theirs -> Likeness.of(own, theirs)))
                .max()
                .orElseThrow();
        if (common == null || other.common == null) {
            return likeness - EVIDENCE_NEEDED;
        }
        SuiteIndex suite = SuiteIndex.STANDARD;
        Set<String> shared = Objects.requireNonNull(both(common, other.common));
        BitSet either = (BitSet) reach.clone();
        either.or(other.reach);
        double widening = bits(suite.weight(suite.having(shared)), suite.weight(either));
        // A cause that does without one group's set-up would break that group's rule without it too.
        boolean apart = !Features.needs(common).equals(Features.needs(other.common))
                && symptoms.stream()
                        .noneMatch(own -> other.symptoms.stream().anyMatch(theirs -> Likeness.sameRule(own, theirs)));
        return (apart ? 0 : likeness) + rarity(shared) - COST_OF_WIDENING * widening - EVIDENCE_NEEDED;
    }

    /**
     * How few have the features, of the cases that need what these need: a shared set-up is no evidence. It is scaled so
     * that being the only one of those counts as much as being the only one of the suite.
     */
    private static double rarity(Set<String> features) {
        SuiteIndex suite = SuiteIndex.STANDARD;
        double peers = suite.weight(suite.having(Features.needs(features)));
        return bits(peers, suite.weight(suite.having(features)))
                * bits(suite.weight(suite.having(Set.of())), 0)
                / bits(peers, 0);
    }

    private static double bits(double many, double few) {
        return Math.log((many + SMOOTHING) / (few + SMOOTHING)) / Math.log(2);
    }

    private static @Nullable Set<String> both(@Nullable Set<String> one, @Nullable Set<String> other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return other.containsAll(one)
                ? one
                : one.stream().filter(other::contains).collect(Collectors.toSet());
    }
}
