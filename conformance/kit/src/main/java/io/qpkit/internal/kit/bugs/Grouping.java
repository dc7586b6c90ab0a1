package io.qpkit.internal.kit.bugs;

import io.qpkit.internal.kit.result.Bug;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.run.Symptom;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.QpType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Groups a run's failures by cause, from its results alone. The first failures of the cases are sorted by symptom, and
 * groups are joined for as long as the evidence is for one cause. A later failure of a case mostly follows from its first.
 */
public final class Grouping {
    /** What follows from a bug follows in more of its cases than one in so many. */
    private static final int RAREST_FOLLOW_ON = 25;

    /** Joining takes the cube of this. A device with more kinds of failure keeps the smaller ones apart. */
    private static final int MOST_JOINED = 300;

    /** The event of an error can be seen before its completion, which says more. */
    private static final Comparator<Finding> CAUSES_FIRST = Comparator.comparing(
                    (Finding finding) -> finding.log().isEmpty())
            .thenComparing(Sighting::step)
            .thenComparing(finding -> finding.rule().id().equals(RuleId.EVENT_HAS_CAUSE.id()));

    private Grouping() {}

    /** {@code cases} has at least those that are not the suite's, if they are at hand. The widest bug comes first. */
    public static List<Bug> of(List<CaseResult> results, List<Case> cases, Predicate<Finding> isFailure) {
        Map<String, Case> byId = new HashMap<>();
        cases.forEach(each -> byId.put(each.id(), each));
        Map<String, List<Sighting>> byCase = new HashMap<>();
        List<Sighting> firsts = new ArrayList<>();
        for (CaseResult result : results) {
            List<Sighting> failures = result.findings().stream()
                    .filter(isFailure)
                    .sorted(CAUSES_FIRST)
                    .map(finding -> Sighting.of(result, finding, byId.get(result.id())))
                    .toList();
            if (!failures.isEmpty()) {
                firsts.add(failures.get(0));
                byCase.put(result.id(), failures);
            }
        }
        List<Group> groups = joined(firsts);
        List<Sighting> hidden = new ArrayList<>();
        groups.forEach(group -> hidden.addAll(place(group, byCase, groups)));
        Map<String, Integer> order = new HashMap<>();
        results.forEach(result -> order.put(result.id(), order.size()));
        Set<String> ids = new HashSet<>();
        return Seq.map(Seq.concat(groups, joined(hidden)), group -> bug(group, order, ids));
    }

    private static List<Group> joined(List<Sighting> sightings) {
        Comparator<Group> widestFirst =
                Comparator.comparing(group -> -group.sightings().size());
        List<Group> all = bySymptom(sightings).stream()
                .map(Group::ofOneSymptom)
                .sorted(widestFirst)
                .toList();
        List<Group> groups = new ArrayList<>(all.subList(0, Math.min(all.size(), MOST_JOINED)));
        Map<List<Group>, Double> evidence = new HashMap<>();
        while (true) {
            List<Group> best = List.of();
            double most = 0;
            for (int one = 0; one < groups.size(); one++) {
                for (Group other : groups.subList(0, one)) {
                    List<Group> pair = List.of(other, groups.get(one));
                    double found =
                            evidence.computeIfAbsent(pair, key -> key.get(0).evidenceForOneCause(key.get(1)));
                    if (found > most) {
                        most = found;
                        best = pair;
                    }
                }
            }
            if (best.isEmpty()) {
                return Stream.concat(groups.stream(), all.stream().skip(MOST_JOINED))
                        .sorted(widestFirst)
                        .toList();
            }
            groups.removeAll(best);
            groups.add(Group.of(best));
        }
    }

    private static Collection<List<Sighting>> bySymptom(List<Sighting> sightings) {
        return sightings.stream()
                .collect(Collectors.groupingBy(Sighting::symptom, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Gives each later failure of the group's cases to a group. Returns those that look like a bug that this one hides. */
    private static List<Sighting> place(Group group, Map<String, List<Sighting>> byCase, List<Group> all) {
        Function<Sighting, List<Sighting>> ofCase =
                sighting -> Objects.requireNonNull(byCase.get(sighting.result().id()));
        List<Sighting> later = Seq.flatMap(group.sightings(), first -> Seq.drop(ofCase.apply(first), 1));
        List<Sighting> hidden = new ArrayList<>();
        for (List<Sighting> alike : bySymptom(later)) {
            Symptom symptom = alike.get(0).symptom();
            boolean rare = alike.size() * RAREST_FOLLOW_ON < group.sightings().size();
            for (Sighting sighting : alike) {
                Optional<Group> other = all.stream()
                        .filter(each -> each.shows(symptom) && each.covers(sighting))
                        .findFirst();
                if (rare
                        && other.isEmpty()
                        && sighting.isApartFrom(ofCase.apply(sighting).get(0))) {
                    hidden.add(sighting);
                } else {
                    other.orElse(group).followOns().add(sighting);
                }
            }
        }
        return hidden;
    }

    private static Bug bug(Group group, Map<String, Integer> order, Set<String> ids) {
        List<Sighting> all = Seq.concat(group.sightings(), group.followOns());
        Map<Rule, Long> counts = group.sightings().stream()
                .collect(Collectors.groupingBy(each -> each.finding().rule(), Collectors.counting()));
        long most = Collections.max(counts.values());
        // A rule that few of the cases break is a side effect, and would name the bug badly.
        Collection<List<Sighting>> symptoms = bySymptom(group.sightings().stream()
                .filter(each -> counts.getOrDefault(each.finding().rule(), 0L) * 2 >= most)
                .toList());
        int widest = symptoms.stream().mapToInt(List::size).max().orElseThrow();
        // A symptom that only one case has among many may be chance, and not show again.
        Sighting simplest = symptoms.stream()
                .filter(alike -> alike.size() > 1 || widest < 4)
                .flatMap(List::stream)
                .min(Comparator.comparing(Sighting::complexity))
                .orElseThrow();
        Symptom symptom = simplest.symptom();
        String id = symptom.isKernelReport() || ids.contains(symptom.rule())
                ? symptom.rule() + "-"
                        + HexFormat.of().toHexDigits((short) symptom.toString().hashCode())
                : symptom.rule();
        Set<QpType> types = group.sightings().stream()
                .map(Grouping::typesOf)
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
        return new Bug(
                unique(id, ids),
                Title.of(symptom) + ": "
                        + (symptom.isKernelReport()
                                ? simplest.finding().lastStep().orElseThrow().result()
                                : simplest.result().title()),
                all.stream().anyMatch(each -> each.finding().known() != null) ? Bug.Status.STANDING : Bug.Status.NEW,
                all.stream()
                        .map(each -> each.result().id())
                        .distinct()
                        .sorted(Comparator.comparing(each -> order.getOrDefault(each, 0)))
                        .toList(),
                Stream.concat(Stream.of(simplest), all.stream())
                        .map(each -> each.finding().rule())
                        .distinct()
                        .toList(),
                simplest.result().id(),
                simplest.finding(),
                Where.of(types, Map.of()),
                null);
    }

    private static Set<QpType> typesOf(Sighting sighting) {
        QpType type = sighting.finding().situation().type();
        Set<QpType> all = sighting.scenario() == null ? Set.of() : Where.typesOf(sighting.scenario());
        return type != null ? Set.of(type) : all.size() == 1 ? all : Set.of();
    }

    /** The id, with a number if it is taken. It is taken afterwards. */
    public static String unique(String id, Set<String> taken) {
        String free = id;
        for (int number = 2; !taken.add(free); number++) {
            free = id + "-" + number;
        }
        return free;
    }
}
