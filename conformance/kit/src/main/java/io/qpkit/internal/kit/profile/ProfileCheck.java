package io.qpkit.internal.kit.profile;

import io.qpkit.internal.kit.report.Listing;
import io.qpkit.internal.kit.report.Remark;
import io.qpkit.internal.kit.report.RunReport;
import io.qpkit.internal.kit.report.Terms;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.profile.AfterResetIds;
import io.qpkit.internal.profile.Departure;
import io.qpkit.internal.profile.Globs;
import io.qpkit.internal.profile.Profile;
import io.qpkit.internal.profile.Versions;
import io.qpkit.verbs.DeviceInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds results against one profile. */
public final class ProfileCheck {
    private static final int PATTERNS_NAMED = 4;

    private final Profile profile;
    private final List<String> suite;

    /** {@code suite} has the id of every case that there is, run or not. */
    public ProfileCheck(Profile profile, List<String> suite) {
        this.profile = profile;
        this.suite = suite;
    }

    Terms.ProfileText text() {
        return new Terms.ProfileText(profile.name(), profile.yaml());
    }

    List<String> notices(DeviceInfo device) {
        Profile.Target target = profile.target();
        List<String> notices = new ArrayList<>(
                List.of("Profile " + profile.name() + " is " + profile.basis().words() + ": " + profile.origin()));
        String driver = device.identity().get("driver");
        if (driver != null && !target.drivers().isEmpty() && !target.drivers().contains(driver)) {
            notices.add("The device's driver is " + driver + ", and the profile is for "
                    + String.join(" or ", target.drivers()) + ".");
        }
        String kernel = device.identity().get("kernel");
        if (kernel != null && target.kernel() == null) {
            notices.add("Linux " + kernel + " is outside the profile, which names no Linux release.");
        }
        outside("Linux", kernel, target.kernel()).ifPresent(notices::add);
        outside("rdma-core", device.identity().get("provider"), target.provider())
                .ifPresent(notices::add);
        return notices;
    }

    private static Optional<String> outside(String what, @Nullable String version, @Nullable Versions range) {
        return version == null || range == null || range.holds(version)
                ? Optional.empty()
                : Optional.of(what + " " + version + " is outside the profile, which is for " + range + ".");
    }

    Optional<String> whyKnown(String caseId, Finding finding) {
        return profile.departures().stream()
                .filter(departure -> finding.isExplainedBy(departure, caseId))
                .findFirst()
                .map(departure -> departure.says() + " (" + departure.source() + ")");
    }

    static boolean shows(Departure departure, CaseResult result) {
        return result.findings().stream()
                .anyMatch(finding -> !finding.isPeers() && finding.isExplainedBy(departure, result.id()));
    }

    List<Remark> remarks(RunReport report) {
        Map<String, CaseResult> results = report.byId();
        List<Remark> remarks = new ArrayList<>();
        profile.departures().stream()
                .filter(departure -> !departure.sometimes())
                .forEach(departure -> staleness(departure, results)
                        .ifPresent(text -> remarks.add(
                                new Remark(Remark.Kind.STALE, departure.rule().id(), text))));
        for (RunReport.Chosen chosen : report.choices()) {
            Set<String> listed = profile.choices().get(chosen.rule());
            if (listed != null && !listed.contains(chosen.outcome())) {
                remarks.add(new Remark(
                        Remark.Kind.CHOICE,
                        chosen.rule().id(),
                        chosen.outcome() + " in " + RunReport.cases(chosen.cases()) + ", not "
                                + String.join(" or ", listed)));
            }
        }
        Map<String, String> found = Traits.of(report.plan().device());
        Traits.of(profile).forEach((trait, stated) -> {
            if (!stated.equals(found.get(trait))) {
                remarks.add(new Remark(Remark.Kind.CAPABILITY, trait, found.get(trait) + ", not " + stated));
            }
        });
        return remarks;
    }

    /** Each pattern is judged by itself, so that a mended part of a departure cannot go on excusing failures. */
    private Optional<String> staleness(Departure departure, Map<String, CaseResult> results) {
        List<String> shown = results.values().stream()
                .filter(result -> shows(departure, result))
                .map(CaseResult::id)
                .toList();
        if (departure.cases() == null) {
            boolean gone = shown.isEmpty()
                    && hadItsChance(suite, results, result -> result.rules().contains(departure.rule()));
            return gone ? Optional.of(departure.says()) : Optional.empty();
        }
        List<String> gone = departure.cases().patterns().stream()
                .filter(pattern -> isGone(new Globs(List.of(pattern)), shown, results))
                .toList();
        return gone.isEmpty()
                ? Optional.empty()
                : Optional.of("in " + Listing.first(PATTERNS_NAMED, gone) + ": " + departure.says());
    }

    private boolean isGone(Globs pattern, List<String> shown, Map<String, CaseResult> results) {
        if (shown.stream().anyMatch(id -> AfterResetIds.covers(pattern, id))) {
            return false;
        }
        List<String> scope = suite.stream().filter(pattern::take).toList();
        return scope.isEmpty() ? results.keySet().containsAll(suite) : hadItsChance(scope, results, result -> true);
    }

    /** A case that was left out, skipped or not judged to its end might still have shown it. */
    private static boolean hadItsChance(
            List<String> scope, Map<String, CaseResult> results, Predicate<CaseResult> relevant) {
        return results.keySet().containsAll(scope)
                && scope.stream()
                        .map(results::get)
                        .filter(Objects::nonNull)
                        .anyMatch(result -> result.ranToItsEnd() && relevant.test(result));
    }
}
