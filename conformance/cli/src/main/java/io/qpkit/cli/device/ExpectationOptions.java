package io.qpkit.cli.device;

import io.qpkit.internal.kit.profile.Baseline;
import io.qpkit.internal.kit.profile.Expectations;
import io.qpkit.internal.kit.profile.ProfileCheck;
import io.qpkit.internal.kit.report.JsonReport;
import io.qpkit.internal.profile.Profile;
import io.qpkit.internal.profile.Profiles;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which findings are no news. */
public final class ExpectationOptions {
    /** The files are read before the device is opened, and the profile is chosen after. */
    public interface Pending {
        Expectations on(DeviceInfo device);
    }

    private static final String NONE = "none";

    @Option(
            names = "--profile",
            paramLabel = "NAME|FILE",
            description = "Counts a driver's departures as known. Default: for a libibverbs device, that of its "
                    + "driver; 'none' for no profile.")
    private @Nullable String profile;

    @Option(
            names = "--baseline",
            paramLabel = "REPORT",
            description = "Counts what an earlier report.json has as known, so that only what is new fails.")
    private @Nullable Path baseline;

    public Pending read(RuleBook rules) {
        Profiles profiles = new Profiles(rules);
        Profile named = profile == null || profile.equalsIgnoreCase(NONE) ? null : profiles.find(profile);
        Baseline earlier =
                baseline == null ? null : new Baseline(baseline.toString(), JsonReport.read(baseline, rules));
        return device -> {
            String driver = device.identity().get("driver");
            if (profile != null || driver == null) {
                return new Expectations(device, check(named, rules), earlier, List.of());
            }
            Profile matching = profiles.matching(driver, device.identity().getOrDefault("kernel", ""))
                    .orElse(null);
            String notice = matching == null
                    ? "There is no profile for driver " + driver + "; 'qpkit profile record' writes one."
                    : "Driver " + driver + " gets profile " + matching.name() + "; '--profile none' runs without it.";
            return new Expectations(device, check(matching, rules), earlier, List.of(notice));
        };
    }

    private static @Nullable ProfileCheck check(@Nullable Profile profile, RuleBook rules) {
        return profile == null ? null : new ProfileCheck(profile, SuiteIds.of(rules));
    }

    /** Without the baseline, which the next run may have replaced. */
    List<String> words() {
        return profile == null ? List.of() : List.of("--profile", profile);
    }
}
