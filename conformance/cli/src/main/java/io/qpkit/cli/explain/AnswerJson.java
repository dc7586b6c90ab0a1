package io.qpkit.cli.explain;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.qpkit.internal.explain.Answer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@code explain --json} prints. */
final class AnswerJson {
    private static final int VERSION = 1;

    private AnswerJson() {}

    static String of(List<Answer> answers) throws JsonProcessingException {
        Map<String, Object> facts = new LinkedHashMap<>(Map.of("version", VERSION));
        answers.forEach(answer -> facts.putAll(answer.facts()));
        return new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(facts);
    }
}
