package io.qpkit.internal.kit.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.rules.InputException;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** The format of report.json. Every key is spelt out here, so that renaming a Java member cannot change the format. */
public final class JsonReport {
    static final int FORMAT_VERSION = 1;

    private JsonReport() {}

    /** Reads the file, or the report.json of the folder. Bad input gets an {@link InputException} with the place. */
    public static RunReport read(Path fileOrFolder, RuleBook rules) {
        return new JsonReportReader(fileOf(fileOrFolder), rules).read();
    }

    public static Path fileOf(Path fileOrFolder) {
        return Files.isDirectory(fileOrFolder) ? fileOrFolder.resolve("report.json") : fileOrFolder;
    }

    static void write(RunReport report, OutputStream out) throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        ObjectNode root = mapper.createObjectNode().put("version", FORMAT_VERSION);
        ObjectNode summary = root.putObject("summary");
        for (Outcome outcome : Outcome.values()) {
            summary.put(outcome.toString(), report.count(outcome));
        }
        ObjectNode run = root.putObject("run")
                .put("qpkit", report.plan().qpkitVersion())
                .put("ending", report.ending().toString())
                .put("planned", report.plan().cases())
                .put("whole_suite", report.plan().wholeSuite())
                .put("strict", report.plan().strict())
                .put("started", report.started().toString())
                .put("seconds", RunReport.seconds(report.time()));
        putTerms(run, report.plan().terms());
        Shard shard = report.plan().shard();
        if (shard != null) {
            run.putObject("shard")
                    .put("number", shard.number())
                    .put("count", shard.count())
                    .put("selection", shard.selection())
                    .put("selected", shard.selected())
                    .put("whole_suite", shard.wholeSuite());
        }
        ArrayNode remarks = root.putArray("remarks");
        report.remarks()
                .forEach(remark -> remarks.addObject()
                        .put("kind", remark.kind().toString())
                        .put("subject", remark.subject())
                        .put("text", remark.text()));
        JsonDevice.put(root.putObject("device"), report.plan().device());
        Coverage coverage = report.coverage();
        ObjectNode covered = root.putObject("coverage");
        putPart(covered.putObject("cells"), coverage.cells(), Coverage::name);
        putPart(covered.putObject("rules"), coverage.rules(), Rule::id);
        ArrayNode choices = root.putArray("choices");
        for (RunReport.Chosen chosen : report.choices()) {
            choices.addObject()
                    .put("rule", chosen.rule().id())
                    .put("outcome", chosen.outcome())
                    .put("cases", chosen.cases());
        }
        ArrayNode cases = root.putArray("cases");
        report.results().forEach(result -> putCase(cases.addObject(), report.plan(), result));
        mapper.writerWithDefaultPrettyPrinter().writeValue(out, root);
    }

    private static void putTerms(ObjectNode run, Terms terms) {
        if (terms.profile() != null) {
            run.putObject("profile")
                    .put("name", terms.profile().name())
                    .put("yaml", terms.profile().yaml());
        }
        if (terms.baseline() != null) {
            run.put("baseline", terms.baseline());
        }
        terms.notices().forEach(run.putArray("notices")::add);
    }

    private static <T> void putPart(ObjectNode node, Coverage.Part<T> part, Function<T, String> name) {
        node.put("exercised", part.exercised()).put("total", part.total());
        part.unreached().stream().map(name).forEach(node.putArray("unreached")::add);
    }

    private static void putCase(ObjectNode node, RunPlan plan, CaseResult result) {
        node.put("id", result.id())
                .put("title", result.title())
                .put("outcome", result.outcome().toString())
                .put("seconds", RunReport.seconds(result.time()));
        result.rules().stream().map(Rule::id).forEach(node.putArray("rules")::add);
        result.cells().stream().map(Coverage::name).sorted().forEach(node.putArray("cells")::add);
        ArrayNode choices = node.putArray("choices");
        result.choices()
                .forEach(choice ->
                        choices.addObject().put("rule", choice.rule().id()).put("outcome", choice.outcome()));
        ArrayNode findings = node.putArray("findings");
        result.findings().forEach(finding -> putFinding(findings.addObject(), finding));
        if (!findings.isEmpty()) {
            node.put("again", plan.again().apply(result.id()));
        }
        if (result.skipReason() != null) {
            node.put("skip_reason", result.skipReason());
        }
    }

    private static void putFinding(ObjectNode node, Finding finding) {
        node.put("rule", finding.rule().id())
                .put("level", finding.rule().level().toString())
                .put("says", finding.rule().sentence())
                .put("expected", finding.expected());
        if (finding.outcome() != null) {
            node.put("outcome", finding.outcome());
        }
        if (finding.known() != null) {
            node.put("known", finding.known());
        }
        if (!finding.log().isEmpty()) {
            finding.log().forEach(node.putArray("log")::add);
        }
        if (finding.journal() != null) {
            node.put("journal", finding.journal());
        }
        ArrayNode steps = node.putArray("steps");
        for (TraceLine step : finding.steps()) {
            steps.addObject()
                    .put("number", step.number())
                    .put("call", step.call())
                    .put("subject", step.subject())
                    .put("arguments", step.arguments())
                    .put("result", step.result());
        }
    }
}
