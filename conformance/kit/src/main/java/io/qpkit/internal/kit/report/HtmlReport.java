package io.qpkit.internal.kit.report;

import com.github.mustachejava.DefaultMustacheFactory;
import io.qpkit.internal.kit.report.RunReport.Sighting;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpState;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills the template of report.html, which escapes every value but the page's own style, script and data. */
final class HtmlReport {
    record Count(Outcome outcome, long count) {}

    record RuleFindings(Rule rule, String cases, String firstId, String firstText, List<String> reasons) {}

    record FindingSection(String heading, Outcome outcome, boolean open, List<RuleFindings> rules) {}

    record Fact(String name, String value) {}

    record Table(String heading, List<Fact> facts) {}

    private final RunReport report;

    private HtmlReport(RunReport report) {
        this.report = report;
    }

    /** {@code scenarios} gives a case's steps as YAML, by its id. */
    static void write(RunReport report, Function<String, Optional<String>> scenarios, OutputStream out)
            throws IOException {
        Map<String, Object> page = new HtmlReport(report).page();
        String script = resource("report.js");
        page.put("style", resource("report.css"));
        page.put("script", script);
        page.put("scriptHash", sha256(script));
        page.put("data", new PageData(report, scenarios).json());
        new DefaultMustacheFactory("io/qpkit/internal/kit/report")
                .compile("report.mustache")
                .execute(new OutputStreamWriter(out, StandardCharsets.UTF_8), page)
                .flush();
    }

    /** A browser turns CRLF into LF before it checks the script's hash. */
    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        }
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    private Map<String, Object> page() {
        DeviceInfo device = report.plan().device();
        Coverage coverage = report.coverage();
        Map<String, Object> page = new HashMap<>();
        page.put("device", Printable.of(device.name()));
        page.put("description", Printable.of(device.description()));
        page.put(
                "identity",
                new TreeMap<>(device.identity())
                        .entrySet().stream()
                                .map(part -> fact(part.getKey(), part.getValue()))
                                .toList());
        page.put("verdict", verdict());
        page.put("tone", tone());
        report.shortfall().ifPresent(shortfall -> page.put("shortfall", shortfall));
        page.put(
                "notices",
                report.plan().terms().notices().stream().map(Printable::of).toList());
        page.put(
                "totals",
                Arrays.stream(Outcome.values())
                        .map(outcome -> new Count(outcome, report.count(outcome)))
                        .toList());
        page.put("states", List.of(QpState.values()));
        page.put("matrices", StateMatrix.of(report));
        page.put(
                "sections",
                Stream.of(
                                section("Failures", Outcome.FAILED, report.failures()),
                                section("Warnings", Outcome.WARNED, report.warnings()),
                                section("Known departures", Outcome.KNOWN, report.known()))
                        .filter(section -> !section.rules().isEmpty())
                        .toList());
        page.put("choices", report.choices());
        page.put(
                "coverage",
                coverage + report.stepsShortfall().map(steps -> "; " + steps).orElse(""));
        page.put("showsGaps", report.showsGaps());
        page.put("unreachedRules", coverage.rules().unreached());
        page.put(
                "unreachedCells",
                coverage.cells().unreached().stream().map(Coverage::name).collect(Collectors.joining(", ")));
        page.put("tables", tables());
        return page;
    }

    private String verdict() {
        long failed = report.count(Outcome.FAILED);
        if (failed > 0) {
            return RunReport.cases(failed) + " failed";
        }
        if (report.shortfall().isPresent()) {
            return "No verdict";
        }
        if (report.count(Outcome.KNOWN) > 0) {
            return report.plan().wholeSuite() ? "No new failure" : "No new failure in the selected cases";
        }
        return report.plan().wholeSuite() ? "No case failed" : "None of the selected cases failed";
    }

    private Outcome tone() {
        if (report.count(Outcome.FAILED) > 0) {
            return Outcome.FAILED;
        }
        return report.shortfall().isPresent() ? Outcome.WARNED : Outcome.PASSED;
    }

    private FindingSection section(String heading, Outcome outcome, Map<Rule, List<Sighting>> byRule) {
        return new FindingSection(
                heading,
                outcome,
                outcome == Outcome.FAILED,
                byRule.entrySet().stream()
                        .map(entry -> findings(entry.getKey(), entry.getValue()))
                        .toList());
    }

    private RuleFindings findings(Rule rule, List<Sighting> sightings) {
        Sighting first = sightings.get(0);
        return new RuleFindings(
                rule,
                RunReport.cases(sightings.size()),
                Printable.of(first.result().id()),
                FindingText.of(report.plan(), first.result(), first.finding()),
                sightings.stream()
                        .flatMap(
                                sighting -> Stream.ofNullable(sighting.finding().known()))
                        .distinct()
                        .map(Printable::of)
                        .toList());
    }

    private List<Table> tables() {
        List<Table> tables = new ArrayList<>();
        report.remarksByKind()
                .forEach((kind, remarks) -> tables.add(new Table(
                        kind.heading(),
                        remarks.stream()
                                .map(remark -> fact(remark.subject(), remark.text()))
                                .toList())));
        List<Fact> skips = report.skipsByReason().entrySet().stream()
                .map(skip -> fact(RunReport.cases(skip.getValue().size()), skip.getKey()))
                .toList();
        if (!skips.isEmpty()) {
            tables.add(new Table("Skipped", skips));
        }
        tables.add(new Table("The device and the run", facts()));
        return tables;
    }

    private List<Fact> facts() {
        RunPlan plan = report.plan();
        DeviceInfo device = plan.device();
        return List.of(
                fact("Started", report.started().toString()),
                fact("Took", String.format(Locale.ROOT, "%.1f s", RunReport.seconds(report.time()))),
                fact("Strict", plan.strict() ? "yes" : "no"),
                fact("Shard", plan.shard() == null ? "no" : plan.shard().toString()),
                fact("qpkit", plan.qpkitVersion()),
                fact("Port", device.port().number() + ", " + device.port().linkLayer()),
                fact("QP types", names(device.qpTypes())),
                fact("Features", names(device.features())),
                fact(
                        "Limits",
                        Arrays.stream(Limit.values())
                                .map(limit -> limit.name().toLowerCase(Locale.ROOT) + "=" + device.limit(limit))
                                .collect(Collectors.joining(", "))));
    }

    private static Fact fact(String name, String value) {
        return new Fact(Printable.of(name), Printable.of(value));
    }

    private static <E extends Enum<E>> String names(Collection<E> values) {
        return values.isEmpty()
                ? "none"
                : values.stream().sorted().map(Enum::name).collect(Collectors.joining(", "));
    }
}
