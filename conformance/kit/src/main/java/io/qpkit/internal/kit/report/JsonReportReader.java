package io.qpkit.internal.kit.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Choice;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.rules.Names;
import io.qpkit.rules.Cell;
import io.qpkit.rules.InputException;
import io.qpkit.rules.Level;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Reads report.json back. It ignores keys that it does not know, and keeps rules that the book no longer has. */
final class JsonReportReader {
    /** A run in which every case fails writes about 30 MB, and the launcher's heap holds not much more. */
    private static final long MAX_BYTES = 40L << 20;

    private static final Names<Outcome> OUTCOMES = Names.of("outcome", Outcome.class);

    private final JsonValue root;
    private final Map<String, Rule> rules = new LinkedHashMap<>();
    private final Map<String, Cell> cells = new LinkedHashMap<>();
    private final Map<String, String> again = new HashMap<>();
    private final Set<String> ids = new HashSet<>();

    JsonReportReader(Path file, RuleBook book) {
        root = parse(file);
        book.rules().forEach(rule -> rules.put(rule.id(), rule));
        for (QpType type : QpType.values()) {
            for (QpState from : QpState.values()) {
                for (QpState to : QpState.values()) {
                    Cell cell = book.transitions().cell(type, from, to);
                    cells.put(Coverage.name(cell), cell);
                }
            }
        }
    }

    private static JsonValue parse(Path file) {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxDocumentLength(MAX_BYTES)
                        .build())
                .build();
        try (InputStream in = Files.newInputStream(file)) {
            if (Files.size(file) > MAX_BYTES) {
                throw new InputException(file + ": larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
            }
            return new JsonValue(
                    file.toString(),
                    "",
                    new ObjectMapper(factory)
                            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .readTree(in));
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
            throw new InputException(
                    file.toString(),
                    line,
                    "malformed JSON: " + e.getOriginalMessage().replaceFirst("(?s) \\((start marker|bound as).*", ""));
        } catch (IOException e) {
            throw new InputException("cannot read " + file + ": " + FileTrouble.reason(e));
        }
    }

    RunReport read() {
        if (root.at("version").isAbsent() || root.at("cases").isAbsent()) {
            throw new InputException(root.file() + ": not a report of qpkit, which has 'version' and 'cases'");
        }
        int version = root.at("version").integer();
        if (version != JsonReport.FORMAT_VERSION) {
            throw root.at("version")
                    .error("format version " + version + " is unknown; this qpkit reads version "
                            + JsonReport.FORMAT_VERSION);
        }
        List<JsonValue> cases = root.at("cases").each(Function.identity());
        // Only a finding states the level and the sentence of a rule that is gone.
        cases.forEach(each -> each.at("findings").each(this::ruleOfFinding));
        List<CaseResult> results = cases.stream().map(this::result).toList();
        JsonValue run = root.at("run");
        return new RunReport(
                plan(run, results),
                results,
                run.at("ending").as(Names.of("ending", Ending.class)),
                started(run.at("started")),
                run.at("seconds").seconds(),
                root.at("remarks").each(JsonReportReader::remark));
    }

    private RunPlan plan(JsonValue run, List<CaseResult> results) {
        JsonValue coverage = root.at("coverage");
        Set<Rule> ownRules = new HashSet<>(coverage.at("rules").at("unreached").each(this::rule));
        Set<Cell> ownCells = new HashSet<>(coverage.at("cells").at("unreached").each(this::cell));
        for (CaseResult result : results) {
            ownRules.addAll(result.rules());
            ownCells.addAll(result.cells());
        }
        return new RunPlan(
                run.at("qpkit").text(),
                JsonDevice.read(root.at("device")),
                run.at("strict").flag(),
                run.at("planned").integer(),
                run.at("whole_suite").flag(),
                rules.values().stream().filter(ownRules::contains).toList(),
                cells.values().stream().filter(ownCells::contains).toList(),
                id -> again.getOrDefault(id, ""),
                terms(run),
                run.at("shard").isAbsent() ? null : shard(run.at("shard")));
    }

    private static Terms terms(JsonValue run) {
        JsonValue profile = run.at("profile");
        return new Terms(
                profile.isAbsent()
                        ? null
                        : new Terms.ProfileText(
                                profile.at("name").text(), profile.at("yaml").text()),
                run.at("baseline").textOrNull(),
                run.at("notices").each(JsonValue::text));
    }

    private static Shard shard(JsonValue shard) {
        int number = shard.at("number").integer();
        int count = shard.at("count").integer();
        if (number < 1 || number > count) {
            throw shard.error("there is no shard " + number + " of " + count);
        }
        return new Shard(
                number,
                count,
                shard.at("selection").text(),
                shard.at("selected").integer(),
                shard.at("whole_suite").flag());
    }

    private static Instant started(JsonValue value) {
        try {
            return Instant.parse(value.text());
        } catch (DateTimeParseException e) {
            throw value.error("expected a time such as 2024-05-01T12:00:00Z");
        }
    }

    private static Remark remark(JsonValue remark) {
        return new Remark(
                remark.at("kind").as(Names.of("kind of remark", Remark.Kind.class)),
                remark.at("subject").text(),
                remark.at("text").text());
    }

    private CaseResult result(JsonValue each) {
        String id = each.at("id").text();
        if (!ids.add(id)) {
            throw each.error("case " + id + " is there twice");
        }
        Outcome outcome = each.at("outcome").as(OUTCOMES);
        List<Finding> findings = each.at("findings").each(this::finding);
        if (findings.isEmpty() != (outcome == Outcome.PASSED || outcome == Outcome.SKIPPED)) {
            throw each.error("a case that is " + outcome + " has " + (findings.isEmpty() ? "no " : "") + "findings");
        }
        if (!findings.isEmpty()) {
            again.put(id, each.at("again").text());
        }
        return new CaseResult(
                id,
                each.at("title").text(),
                outcome,
                each.at("rules").each(this::rule),
                Set.copyOf(each.at("cells").each(this::cell)),
                findings,
                each.at("choices")
                        .each(choice -> new Choice(
                                rule(choice.at("rule")), choice.at("outcome").text())),
                outcome == Outcome.SKIPPED ? each.at("skip_reason").text() : null,
                each.at("seconds").seconds());
    }

    private Finding finding(JsonValue finding) {
        return new Finding(
                ruleOfFinding(finding),
                finding.at("steps")
                        .each(step -> new TraceLine(
                                step.at("number").integer(),
                                step.at("call").text(),
                                step.at("subject").text(),
                                step.at("arguments").text(),
                                step.at("result").text())),
                finding.at("expected").text(),
                finding.at("outcome").textOrNull(),
                finding.at("known").textOrNull(),
                finding.at("log").each(JsonValue::text),
                finding.at("journal").textOrNull());
    }

    private Rule ruleOfFinding(JsonValue finding) {
        return rules.computeIfAbsent(
                finding.at("rule").text(),
                id -> Rule.retired(
                        id,
                        finding.at("level").as(Names.of("level", Level.class)),
                        finding.at("says").text()));
    }

    private Rule rule(JsonValue id) {
        return rules.computeIfAbsent(id.text(), gone -> Rule.retired(gone, Level.MAY, "This qpkit has no such rule."));
    }

    private Cell cell(JsonValue name) {
        Cell cell = cells.get(name.text());
        if (cell == null) {
            throw name.error("expected a cell such as 'RC INIT -> RTR'");
        }
        return cell;
    }
}
