package io.qpkit.internal.kit.worker;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.function.Function;

/** Writes a message as one line of JSON, and reads it back. A rule crosses as its id. */
final class JsonLines {
    private final ObjectMapper mapper;

    JsonLines(RuleBook rules) {
        SimpleModule asText = new SimpleModule()
                .addSerializer(Rule.class, ToStringSerializer.instance)
                .addDeserializer(Rule.class, fromText(rules::rule))
                .addSerializer(Duration.class, ToStringSerializer.instance)
                .addDeserializer(Duration.class, fromText(Duration::parse));
        mapper = JsonMapper.builder()
                .addModule(asText)
                .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
                .build();
    }

    private static <T> JsonDeserializer<T> fromText(Function<String, T> read) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
                return read.apply(parser.getText());
            }
        };
    }

    void write(Object message, OutputStream out) throws IOException {
        out.write(mapper.writeValueAsBytes(message));
        out.write('\n');
    }

    <T> T read(String line, Class<T> type) throws IOException {
        return mapper.readValue(line, type);
    }
}
