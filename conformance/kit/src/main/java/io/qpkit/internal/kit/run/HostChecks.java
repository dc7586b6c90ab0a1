package io.qpkit.internal.kit.run;

import io.qpkit.internal.host.Host;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Port;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges what a host shows beside the verbs: its kernel's log, the objects left in that kernel, and its own loss. */
public final class HostChecks {
    /** The rules that were applied, and the findings that fail a case, gravest first. */
    public record Findings(List<Rule> rules, List<Finding> failures) {
        public static final Findings NONE = new Findings(List.of(), List.of());

        /** Keeps the first finding of each rule. */
        public Findings and(Findings more) {
            return new Findings(Seq.concat(rules, more.rules), Seq.concat(failures, without(more.failures)));
        }

        private List<Finding> without(List<Finding> others) {
            return others.stream()
                    .filter(other ->
                            failures.stream().noneMatch(own -> own.rule().equals(other.rule())))
                    .toList();
        }

        public CaseResult addedTo(CaseResult result) {
            if (failures.isEmpty() && (rules.isEmpty() || result.outcome() == Outcome.SKIPPED)) {
                return result;
            }
            return new CaseResult(
                    result.id(),
                    result.title(),
                    failures.isEmpty() ? result.outcome() : Outcome.FAILED,
                    Stream.of(result.rules(), rules, Seq.map(failures, Finding::rule))
                            .flatMap(List::stream)
                            .distinct()
                            .sorted(Comparator.comparing(Rule::id))
                            .toList(),
                    result.cells(),
                    // A lost host is in both, and here it has its log.
                    Seq.concat(failures, without(result.findings())),
                    result.choices(),
                    null,
                    result.time(),
                    result.stepsJudged(),
                    result.stepsTotal(),
                    result.unjudged(),
                    result.calls());
        }
    }

    private static final String LOG_CLEAN = "kernel.log-clean";
    private static final String NO_LEAK = "kernel.no-leak";
    private static final String IWARP = "iwarp.";
    static final String WIRE = "wire.";

    /** A report is written a line at a time, and may be under way when its first is read. */
    private static final Duration REST_OF_REPORT = Duration.ofMillis(500);

    private final RuleBook rules;
    private final Host host;

    HostChecks(RuleBook rules, Host host) {
        this.rules = rules;
        this.host = host;
    }

    /** All but those that only this class applies, those of iWARP and those that need the engine at one of two ends. */
    public static List<Rule> rulesOfVerbs(RuleBook rules) {
        return rules.rules().stream()
                .filter(rule -> !Set.of(LOG_CLEAN, NO_LEAK).contains(rule.id()))
                .filter(rule -> !rule.id().startsWith(IWARP) && !needsEngine(rule))
                .toList();
    }

    /** Those that a run on the device can reach. With {@code onHost}, it is behind an agent. */
    public static List<Rule> rulesFor(RuleBook rules, DeviceInfo device, boolean onHost) {
        Set<Rule> ofVerbs = Set.copyOf(rulesOfVerbs(rules));
        boolean kernel = onHost && Host.hasKernelDriver(device);
        boolean iwarp = device.port().transport() == Port.Transport.IWARP;
        return rules.rules().stream()
                .filter(rule -> ofVerbs.contains(rule)
                        || (kernel && Set.of(LOG_CLEAN, NO_LEAK).contains(rule.id()))
                        || (iwarp && rule.id().startsWith(IWARP))
                        || (needsEngine(rule) && EngineEnd.isPeer(device).isPresent()))
                .toList();
    }

    private static boolean needsEngine(Rule rule) {
        return rule.id().startsWith(WIRE)
                || Stream.of(RuleId.RC_LOSS_RECOVERED, RuleId.RC_NAK_FAILS, RuleId.UNRELIABLE_LOSS)
                        .anyMatch(id -> id.id().equals(rule.id()));
    }

    /** The title of a finding's kernel report, without the numbers that differ from one time to the next. */
    public static Optional<String> reportIn(Finding finding) {
        return KernelReports.title(finding.log())
                .map(title -> title.replaceAll(", CPU#\\d+: .*|\\p{XDigit}*\\d\\p{XDigit}*", ""));
    }

    /** Unless it finds nothing, the host is left without its devices or with a kernel that should be booted again. */
    Findings afterCase(Transcript transcript, Optional<Finding> failure, Supplier<@Nullable String> journal) {
        Host.Health health = host.check();
        if (health.loss() == null && KernelReports.title(linesOf(health)).isPresent()) {
            LockSupport.parkNanos(REST_OF_REPORT.toNanos());
            Host.Health rest = host.check();
            health = new Host.Health(rest.loss(), Seq.concat(linesOf(health), linesOf(rest)));
        }
        return judge(health, () -> transcript.excerpt(""), failure, journal);
    }

    /** The devices must have been closed. */
    Findings afterLastCase() {
        Host.Health closed = host.check();
        Host.Health ended = closed.loss() == null ? host.shutDown() : new Host.Health(closed.loss(), null);
        // A virtual machine's console repeats what its log has, so a report may stand twice.
        Host.Health health = ended.loss() == null && closed.log() == null
                ? closed
                : new Host.Health(ended.loss(), Seq.concat(linesOf(closed), linesOf(ended)));
        List<TraceLine> closing = List.of(new TraceLine(0, "close_device", "", "after the last case", "done"));
        Findings findings = judge(health, () -> closing, Optional.empty(), () -> null);
        return findings.and(host.objectsLeft().map(left -> leaks(left, closing)).orElse(Findings.NONE));
    }

    private Findings leaks(Map<String, Integer> left, List<TraceLine> steps) {
        Rule rule = rules.rule(NO_LEAK);
        String counts = left.entrySet().stream()
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .collect(Collectors.joining(", "));
        return new Findings(
                List.of(rule),
                left.isEmpty()
                        ? List.of()
                        : List.of(new Finding(
                                rule, then(steps, "count_objects", counts), "none; any case may have left them")));
    }

    private Findings judge(
            Host.Health health,
            Supplier<List<TraceLine>> steps,
            Optional<Finding> failure,
            Supplier<@Nullable String> journal) {
        List<Finding> failures = new ArrayList<>();
        KernelReports.title(linesOf(health))
                .ifPresent(title -> failures.add(new Finding(
                        rules.rule(LOG_CLEAN), then(steps.get(), "read_log", title), "no report from the kernel")));
        String loss = health.loss();
        if (loss != null) {
            Rule answers = rules.rule(RuleId.DEVICE_ANSWERS.id());
            failures.add(failure.filter(finding -> finding.rule().equals(answers))
                    .orElseGet(() -> new Finding(answers, then(steps.get(), "(between calls)", loss), "an answer")));
        }
        if (!failures.isEmpty()) {
            failures.set(0, failures.get(0).with(KernelReports.excerpt(linesOf(health)), journal.get()));
        }
        return new Findings(
                health.log() == null || loss != null ? List.of() : List.of(rules.rule(LOG_CLEAN)), failures);
    }

    private static List<TraceLine> then(List<TraceLine> steps, String call, String result) {
        return Seq.append(
                steps,
                steps.isEmpty()
                        ? new TraceLine(0, call, "", "", result)
                        : steps.get(steps.size() - 1).withCall(call, "", "", result));
    }

    private static List<String> linesOf(Host.Health health) {
        return Objects.requireNonNullElse(health.log(), List.of());
    }
}
