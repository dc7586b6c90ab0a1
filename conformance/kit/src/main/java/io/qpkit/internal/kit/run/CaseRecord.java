package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Choice;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Level;
import io.qpkit.rules.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the steps of a case have shown, apart from how it ended. */
record CaseRecord(List<RuleHit> notes, Set<Cell> cells, List<Finding> warnings) {
    static final CaseRecord NONE = new CaseRecord(List.of(), Set.of(), List.of());

    CaseResult result(Case subject, @Nullable CaseStopped stop, boolean strict, Duration time) {
        List<Finding> findings = new ArrayList<>(warnings);
        Finding violation = stop == null ? null : stop.failure().orElse(null);
        if (violation != null) {
            findings.add(0, violation);
        }
        boolean failed = strict || (violation != null && violation.fails());
        Outcome outcome = findings.isEmpty() ? Outcome.PASSED : failed ? Outcome.FAILED : Outcome.WARNED;
        // A case that was cut short has not shown what its title says, whatever its set-up departed from.
        if (stop != null && violation == null) {
            return new CaseResult(
                    subject.id(),
                    subject.scenario().title(),
                    Outcome.SKIPPED,
                    List.of(),
                    Set.of(),
                    List.of(),
                    List.of(),
                    String.valueOf(stop.getMessage()),
                    time);
        }
        List<Rule> rules = Stream.concat(
                        notes.stream().map(RuleHit::rule), findings.stream().map(Finding::rule))
                .distinct()
                .sorted(Comparator.comparing(Rule::id))
                .toList();
        List<Choice> choices = notes.stream()
                .filter(note -> note.rule().level() == Level.MAY && note.outcome() != null)
                .map(note -> new Choice(note.rule(), Objects.requireNonNull(note.outcome())))
                .toList();
        int steps = subject.scenario().allSteps().size();
        return new CaseResult(
                subject.id(),
                subject.scenario().title(),
                outcome,
                rules,
                cells,
                findings,
                choices,
                null,
                time,
                steps,
                steps,
                List.of());
    }
}
