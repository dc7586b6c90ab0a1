package io.qpkit.internal.kit.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.run.DeviceSource;
import io.qpkit.internal.kit.run.RunSettings;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.run.Timeouts;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.profile.Profiles;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.softroce.WireFaults;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The suite as the only test that PIT runs; its name keeps it out of an ordinary build. PIT first runs every test on the
 * sound engine, and that run stores the results against which each mutant's are held.
 */
class MutantKiller {
    private static final RuleBook RULES = RuleBook.standard();
    private static final Path SOUND_RESULTS = Path.of(System.getProperty("qpkit.soundResults"));
    private static final boolean FINDINGS_ONLY = Boolean.getBoolean("qpkit.findingsOnly");
    private static final int CASES_IN_A_TEST = 40;

    /** Races do not repeat. The others pass through the same code as their neighbours, and would treble the time. */
    private static final String NEAR_DUPLICATES = "race/.*|(transition|flush|fault|data)/gsi/.*|fault/.*/reset"
            + "|transition/(uc|ud)/.*/with-.*|flush/.*/posted-(by-responder-)?after-(?!send-bad).*"
            + "|flush/.*-(x3|full)-by-.*|flush/u./history/deep";

    private static final String ALIKE_ON_DRIVERS =
            "transition/.*/with(out)?-.*|(flush|range)/u[cd]/.*|data/.*/length-[0-9].*";
    /** A lost NAK changes how a fault ends, and UC and UD do not recover at all. */
    private static final String RECOVERS_FROM_LOSS = "(data/rc|psn/rc/wraps|rnr/rc/waits).*";
    /** ACKs are held back only on a socket. */
    private static final String WAITS_FOR_AN_ACK = "sqd/rc/unsignaled|retry/rc/none-needed/send";

    /** A mutant that spins is for PIT to end, with its process. */
    private static final RunSettings SETTINGS = RunSettings.standard()
            .withTimeouts(new Timeouts(
                    Timeouts.STANDARD.deadline(),
                    Timeouts.STANDARD.settle(),
                    Timeouts.STANDARD.quiet(),
                    Duration.ofMinutes(5)));

    /** Where timing varies, only findings are compared. */
    private record Rig(
            String name, DeviceSource device, RunSettings settings, boolean repeats, Predicate<String> takes) {}

    /** Neighbours in the suite cover the same code, so PIT can leave out most batches for most mutants. */
    private record Batch(Rig rig, List<Case> cases) {
        @Override
        public String toString() {
            return rig.name() + " from " + cases.get(0).id();
        }
    }

    private static final List<Batch> BATCHES = batched(Suite.cases(RULES));

    static List<Batch> batches() {
        return BATCHES;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("batches")
    void theSuiteTellsNoDifferenceFromTheSoundEngine(Batch batch) throws DeviceUnavailableException, IOException {
        Path file = SOUND_RESULTS.resolve(BATCHES.indexOf(batch) + ".txt");
        List<String> results = new ArrayList<>();
        try (Runner runner =
                Runner.open(RULES, batch.rig().device(), batch.rig().settings())) {
            for (Case each : batch.cases()) {
                CaseResult result = runner.run(each);
                result.findings()
                        .forEach(found -> results.add(
                                each.id() + " breaks " + found.rule().id() + " " + found.outcome()));
                if (batch.rig().repeats() && !FINDINGS_ONLY) {
                    result.choices()
                            .forEach(choice -> results.add(
                                    each.id() + " takes " + choice.rule().id() + " " + choice.outcome()));
                }
            }
        }
        if (Files.notExists(file)) {
            Files.createDirectories(SOUND_RESULTS);
            Files.write(file, results);
        }
        List<String> sound = Files.readAllLines(file);
        assertThat(results).isSubsetOf(sound);
        if (!FINDINGS_ONLY) {
            assertThat(sound).isSubsetOf(results);
        }
    }

    private static List<Batch> batched(List<Case> suite) {
        List<Batch> batches = new ArrayList<>();
        for (Rig rig : rigs()) {
            List<Case> cases =
                    suite.stream().filter(each -> rig.takes().test(each.id())).toList();
            for (int first = 0; first < cases.size(); first += CASES_IN_A_TEST) {
                batches.add(new Batch(rig, cases.subList(first, Math.min(first + CASES_IN_A_TEST, cases.size()))));
            }
        }
        return batches;
    }

    private static List<Rig> rigs() {
        List<Rig> rigs = new ArrayList<>();
        rigs.add(new Rig(
                "soft", named("soft"), SETTINGS, true, matching(NEAR_DUPLICATES).negate()));
        for (String driver : Profiles.IMITATED) {
            rigs.add(new Rig(
                    "soft:" + driver,
                    named("soft:" + driver),
                    SETTINGS,
                    true,
                    matching(NEAR_DUPLICATES + "|" + ALIKE_ON_DRIVERS).negate()));
        }
        for (long longestDelayNs : List.of(0L, 20_000L, 100_000_000L)) {
            WireFaults faults = new WireFaults(1, 0.05, 0.05, 0.05, 0.05, longestDelayNs);
            rigs.add(new Rig(
                    faults.toString(), () -> SoftRoce.inMemory(faults), SETTINGS, false, matching(RECOVERS_FROM_LOSS)));
        }
        rigs.add(new Rig(
                "two of soft-udp",
                named("soft-udp"),
                SETTINGS.withPeer(named("soft-udp")),
                false,
                matching(WAITS_FOR_AN_ACK)));
        return rigs;
    }

    private static DeviceSource named(String name) {
        return () -> new SoftRoce().open(name, DeviceOptions.NONE);
    }

    private static Predicate<String> matching(String ids) {
        return Pattern.compile(ids).asMatchPredicate();
    }
}
