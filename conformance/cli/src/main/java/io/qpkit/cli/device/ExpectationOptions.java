package io.qpkit.cli.device;

import io.qpkit.internal.kit.profile.Baseline;
import io.qpkit.internal.kit.profile.Expectations;
import io.qpkit.internal.kit.profile.ProfileCheck;
import io.qpkit.internal.kit.report.Gate;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.profile.Profile;
import io.qpkit.internal.profile.Profiles;
import io.qpkit.rules.InputException;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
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
            paramLabel = "FILE",
            description = "Counts the bugs of an earlier report.json, or of a list from 'qpkit baseline', as known.")
    private @Nullable Path baseline;

    @Mixin
    private FailOnOption failOn = new FailOnOption();

    private @Nullable Profile named;

    public Pending read(RuleBook rules) {
        Function<DeviceInfo, Optional<Profile>> chosen = profile(rules);
        Baseline earlier = baseline == null ? null : Baseline.read(baseline, rules);
        Gate gate = failOn.gate(rules);
        return device -> {
            String driver = device.identity().get("driver");
            Profile found = chosen.apply(device).orElse(null);
            List<String> notices = profile != null || driver == null
                    ? List.of()
                    : List.of(
                            found == null
                                    ? "There is no profile for driver " + driver
                                            + "; 'qpkit profile record' writes one."
                                    : "Driver " + driver + " gets profile " + found.name()
                                            + "; '--profile none' runs without it.");
            return new Expectations(device, check(found, rules), earlier, notices, gate);
        };
    }

    public Pending readWithoutCases(String command, RuleBook rules) {
        if (!failOn.gate(rules).conditions().isEmpty()) {
            throw new InputException(command + " runs no fixed cases, so its --fail-on takes only rules");
        }
        return read(rules);
    }

    /** A file is read once, since it may be a pipe. */
    Function<DeviceInfo, Optional<Profile>> profile(RuleBook rules) {
        Profiles profiles = new Profiles(rules);
        if (profile != null) {
            named = named != null || profile.equalsIgnoreCase(NONE) ? named : profiles.find(profile);
            return device -> Optional.ofNullable(named);
        }
        return device -> Optional.ofNullable(device.identity().get("driver"))
                .flatMap(driver -> profiles.matching(driver, device.identity().getOrDefault("kernel", "")));
    }

    /** A worker cannot read a pipe again, and then only waits longer. */
    List<String> wordsForWorker() {
        return profile != null && Files.exists(Path.of(profile)) && !Files.isRegularFile(Path.of(profile))
                ? List.of("--profile", NONE)
                : words();
    }

    private static @Nullable ProfileCheck check(@Nullable Profile profile, RuleBook rules) {
        return profile == null ? null : new ProfileCheck(profile, SuiteIds.of(rules));
    }

    /** Without the baseline, which the next run may have replaced. */
    List<String> words() {
        Set<String> failing = failOn.gate(RuleBook.standard()).rules();
        return Seq.concat(
                profile == null ? List.of() : List.of("--profile", profile),
                failing.isEmpty() ? List.of() : List.of("--fail-on", String.join(",", new TreeSet<>(failing))));
    }
}
