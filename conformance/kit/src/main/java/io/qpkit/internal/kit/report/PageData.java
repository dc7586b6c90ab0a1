package io.qpkit.internal.kit.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.rules.Rule;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The cases as the script of report.html reads them. Rules and lines of text repeat, so each is stated once. */
final class PageData {
    private final RunReport report;
    private final Function<String, Optional<String>> scenarios;
    private final Map<Rule, Integer> rules = new LinkedHashMap<>();
    private final Map<String, Integer> lines = new LinkedHashMap<>();

    PageData(RunReport report, Function<String, Optional<String>> scenarios) {
        this.report = report;
        this.scenarios = scenarios;
    }

    /** Holds no {@code <}, so that no text can end the element that it stands in. */
    String json() throws JsonProcessingException {
        ObjectMapper mapper = new ObjectMapper();
        ObjectNode root = mapper.createObjectNode();
        ArrayNode cases = root.putArray("cases");
        report.results().forEach(result -> putCase(cases.addObject(), result));
        ArrayNode ruleList = root.putArray("rules");
        for (Rule rule : rules.keySet()) {
            ruleList.addObject()
                    .put("id", Printable.of(rule.id()))
                    .put("level", rule.level().toString())
                    .put("says", Printable.of(rule.sentence()))
                    .put("source", rule.source());
        }
        lines.keySet().stream().map(Printable::of).forEach(root.putArray("lines")::add);
        return mapper.writeValueAsString(root).replace("<", "\\u003c");
    }

    private void putCase(ObjectNode node, CaseResult result) {
        node.put("id", Printable.of(result.id()))
                .put("title", Printable.of(result.title()))
                .put("outcome", result.outcome().toString())
                .put("square", StateMatrix.squareOf(result.id()));
        result.rules().stream().map(this::index).forEach(node.putArray("rules")::add);
        ArrayNode choices = node.putArray("choices");
        result.choices().stream()
                .distinct()
                .forEach(choice -> choices.addObject()
                        .put("rule", index(choice.rule()))
                        .put("took", Printable.of(choice.outcome())));
        ArrayNode findings = node.putArray("findings");
        for (Finding finding : result.findings()) {
            ObjectNode entry = findings.addObject()
                    .put("rule", index(finding.rule()))
                    .put("outcome", FindingText.weight(result, finding).toString());
            putLines(entry.putArray("text"), FindingText.of(report.plan(), result, finding));
        }
        if (!result.unjudged().isEmpty()) {
            putLines(node.putArray("unjudged"), String.join("\n", result.unjudged()));
        }
        if (result.skipReason() != null) {
            node.put("skipped", index(result.skipReason()));
        } else {
            scenarios.apply(result.id()).ifPresent(yaml -> putLines(node.putArray("scenario"), yaml));
        }
    }

    private void putLines(ArrayNode indexes, String text) {
        text.lines().forEach(line -> indexes.add(index(line)));
    }

    private int index(String line) {
        return lines.computeIfAbsent(line, fresh -> lines.size());
    }

    private int index(Rule rule) {
        return rules.computeIfAbsent(rule, fresh -> rules.size());
    }
}
