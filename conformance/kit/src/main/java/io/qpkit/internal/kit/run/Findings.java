package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Choice;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.internal.profile.Departure;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Level;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.QpField;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the verdicts of one case add up to. */
final class Findings {
    /** A case has one finding of each kind. What a profile lists must not hide what it does not. */
    private record Kind(
            Rule rule,
            Rule judgedBy,
            @Nullable String outcome,
            @Nullable QpField field,
            String call,
            @Nullable Departure listed) {}

    /** The finding showed in the last of so many observations, in that part of it. */
    record Place(int observations, ObservedPart part) {}

    private final String caseId;
    private final List<Departure> profile;
    private final Set<RuleHit> hits = new LinkedHashSet<>();
    private final Set<Cell> cells = new HashSet<>();
    private final Map<Kind, Finding> findings = new LinkedHashMap<>();
    private final Map<Finding, Place> places = new HashMap<>();
    private final List<String> unjudged = new ArrayList<>();
    private int stepsJudged;

    Findings(String caseId, List<Departure> profile) {
        this.caseId = caseId;
        this.profile = profile;
    }

    void add(List<RuleHit> more) {
        hits.addAll(more);
    }

    void add(Cell cell) {
        cells.add(cell);
    }

    void add(Finding finding, @Nullable Place place) {
        if (findings.putIfAbsent(kindOf(finding), finding) == null && place != null) {
            places.put(finding, place);
        }
    }

    void addUnjudged(String sentence) {
        unjudged.add(sentence);
    }

    void countStep() {
        stepsJudged++;
    }

    boolean has(Finding finding) {
        return findings.containsKey(kindOf(finding));
    }

    /** Whether the profile says that it will happen or, with {@code orPossible}, that it may. */
    boolean isForeseen(Finding finding, boolean orPossible) {
        return profile.stream()
                .anyMatch(departure ->
                        (orPossible || !departure.sometimes()) && finding.isExplainedBy(departure, caseId));
    }

    boolean isListed(Finding finding) {
        return kindOf(finding).listed() != null;
    }

    boolean hasProfile() {
        return !profile.isEmpty();
    }

    /** For something that the device may leave undone, before any call has shown it. */
    boolean isListed(Violation violation) {
        return profile.stream()
                .anyMatch(departure -> !departure.sometimes()
                        && departure.explains(
                                violation.rule(), null, violation.situation(), caseId, "poll_cq -> nothing"));
    }

    boolean hasViolation() {
        return findings.keySet().stream().anyMatch(kind -> kind.outcome() == null);
    }

    boolean isBroken(RuleId id) {
        return findings.keySet().stream().anyMatch(kind -> kind.rule().id().equals(id.id()));
    }

    boolean hasUnjudged() {
        return !unjudged.isEmpty();
    }

    /** The violations that the profile does not list. */
    List<Finding> newViolations() {
        return findings.entrySet().stream()
                .filter(entry ->
                        entry.getKey().outcome() == null && entry.getKey().listed() == null)
                .map(Map.Entry::getValue)
                .toList();
    }

    Optional<Place> placeOf(Finding finding) {
        return Optional.ofNullable(places.get(finding));
    }

    /** In the order in which they showed. */
    List<Finding> all() {
        return List.copyOf(findings.values());
    }

    int count() {
        return findings.size();
    }

    List<String> unjudged() {
        return unjudged;
    }

    List<Rule> rulesHit() {
        return hits.stream().map(RuleHit::rule).toList();
    }

    Set<Cell> cells() {
        return cells;
    }

    /** A case that is cut short with no violation has not shown what its title says, whatever its set-up departed from. */
    CaseResult result(Case subject, @Nullable String cutShort, boolean strict, Duration time) {
        String title = subject.scenario().title();
        if (cutShort != null && !hasViolation()) {
            return new CaseResult(
                    caseId, title, Outcome.SKIPPED, List.of(), Set.of(), List.of(), List.of(), cutShort, time);
        }
        List<Finding> all = findings.values().stream()
                .sorted(Comparator.comparing((Finding finding) -> !finding.fails())
                        .thenComparing(finding -> finding.outcome() != null))
                .toList();
        Outcome outcome =
                all.isEmpty() ? Outcome.PASSED : strict || all.get(0).fails() ? Outcome.FAILED : Outcome.WARNED;
        List<Rule> rules = Stream.concat(rulesHit().stream(), all.stream().map(Finding::rule))
                .distinct()
                .sorted(Comparator.comparing(Rule::id))
                .toList();
        List<Choice> choices = hits.stream()
                .filter(hit -> hit.rule().level() == Level.MAY && hit.outcome() != null)
                .map(hit -> new Choice(hit.rule(), Objects.requireNonNull(hit.outcome())))
                .toList();
        int steps = subject.scenario().qps().size() + subject.scenario().steps().size();
        return new CaseResult(
                caseId, title, outcome, rules, cells, all, choices, null, time, stepsJudged, steps, unjudged);
    }

    private Kind kindOf(Finding finding) {
        return new Kind(
                finding.rule(),
                finding.judgedBy(),
                finding.outcome(),
                finding.situation().field(),
                finding.outcome() == null
                        ? finding.lastStep().map(TraceLine::call).orElse("")
                        : "",
                profile.stream()
                        .filter(departure -> finding.isExplainedBy(departure, caseId))
                        .findFirst()
                        .orElse(null));
    }
}
