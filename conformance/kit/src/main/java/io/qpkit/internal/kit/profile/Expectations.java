package io.qpkit.internal.kit.profile;

import io.qpkit.internal.kit.report.Gate;
import io.qpkit.internal.kit.report.RunReport;
import io.qpkit.internal.kit.report.Terms;
import io.qpkit.internal.kit.result.Bug;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.DeviceInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run is expected to show: a profile's departures, a baseline's findings, both or neither. */
public final class Expectations {
    private final @Nullable ProfileCheck profile;
    private final @Nullable Baseline baseline;
    private final Terms terms;

    /** {@code notices} are those that the choice of the profile calls for. */
    public Expectations(
            DeviceInfo device, @Nullable ProfileCheck profile, @Nullable Baseline baseline, List<String> notices) {
        this(device, profile, baseline, notices, Gate.NONE);
    }

    public Expectations(
            DeviceInfo device,
            @Nullable ProfileCheck profile,
            @Nullable Baseline baseline,
            List<String> notices,
            Gate gate) {
        gate.requireBasis(profile != null, baseline != null);
        this.profile = profile;
        this.baseline = baseline;
        this.terms = new Terms(
                profile == null ? null : profile.text(),
                baseline == null ? null : baseline.path(),
                Stream.of(
                                notices,
                                profile == null ? List.<String>of() : profile.notices(device),
                                baseline == null ? List.<String>of() : baseline.notices(device))
                        .flatMap(List::stream)
                        .toList(),
                gate);
    }

    public Terms terms() {
        return terms;
    }

    /** Marks the findings that were expected and puts them last. The case is known only if none is left. */
    public CaseResult apply(CaseResult result, boolean strict) {
        List<Finding> fresh = new ArrayList<>();
        List<Finding> known = new ArrayList<>();
        for (Finding finding : result.findings()) {
            whyKnown(result, finding).ifPresentOrElse(why -> known.add(finding.knownAs(why)), () -> fresh.add(finding));
        }
        if (known.isEmpty() && (fresh.isEmpty() || result.outcome() == Outcome.FAILED)) {
            return result;
        }
        fresh.sort(Comparator.comparing(finding -> !terms.gate().fails(finding)));
        Outcome outcome;
        if (fresh.isEmpty()) {
            outcome = Outcome.KNOWN;
        } else if (result.outcome() == Outcome.FAILED
                && fresh.get(0).equals(result.findings().get(0))) {
            outcome = Outcome.FAILED;
        } else {
            outcome = strict || terms.gate().fails(fresh.get(0)) ? Outcome.FAILED : Outcome.WARNED;
        }
        return new CaseResult(
                result.id(),
                result.title(),
                outcome,
                result.rules(),
                result.cells(),
                Stream.concat(fresh.stream(), known.stream()).toList(),
                result.choices(),
                null,
                result.time(),
                result.stepsJudged(),
                result.stepsTotal(),
                result.unjudged(),
                result.calls());
    }

    public boolean isFailure(Finding finding, boolean strict) {
        return strict || terms.gate().fails(finding);
    }

    /** Whether the profile has it in any case at all, as for a scenario that is not the suite's. */
    public boolean isInProfile(Finding finding) {
        return whyInProfile(Case.FUZZ, finding).isPresent();
    }

    /** The runner has already held a peer's finding against the peer's profile. */
    private Optional<String> whyInProfile(String caseId, Finding finding) {
        return finding.isPeers()
                ? Optional.ofNullable(finding.known())
                : Optional.ofNullable(profile).flatMap(check -> check.whyKnown(caseId, finding));
    }

    private Optional<String> whyKnown(CaseResult result, Finding finding) {
        return whyInProfile(result.id(), finding)
                .or(() -> Optional.ofNullable(baseline).flatMap(earlier -> earlier.whyKnown(result, finding)));
    }

    /** The report's bugs, under the ids that the baseline has for them. */
    public List<Bug> bugs(RunReport report, List<Case> cases) {
        return Bugs.named(Bugs.of(report, cases), baseline == null ? List.of() : baseline.bugs(), report);
    }

    /** {@code selected} has the ids of the run's cases, with those of the other shards. */
    public RunReport reviewed(RunReport report, Set<String> selected) {
        return report.withRemarks(Seq.concat(
                profile == null ? List.of() : profile.remarks(report),
                baseline == null ? List.of() : baseline.remarks(report, selected)));
    }
}
