package io.qpkit.internal.kit.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.qpkit.internal.rules.Names;
import io.qpkit.rules.InputException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value of a JSON file that knows its place, so that every complaint about it names the file and the path. */
record JsonValue(String file, String path, JsonNode node) {
    /** May be absent: then it is an error to ask for a text or a number, and it has no items. */
    JsonValue at(String key) {
        return new JsonValue(file, path + "/" + key, node.path(key));
    }

    boolean isAbsent() {
        return node.isMissingNode() || node.isNull();
    }

    String text() {
        return expect(node.isTextual(), "a string").textValue();
    }

    @Nullable
    String textOrNull() {
        return isAbsent() ? null : text();
    }

    int integer() {
        return expect(node.isInt(), "a whole number").intValue();
    }

    boolean flag() {
        return expect(node.isBoolean(), "true or false").booleanValue();
    }

    Duration seconds() {
        return Duration.ofNanos(Math.round(expect(node.isNumber(), "a number").doubleValue() * 1e6) * 1000);
    }

    <T> T as(Names<T> names) {
        return names.find(text()).orElseThrow(() -> error(names.unknown(text())));
    }

    <T> List<T> each(Function<JsonValue, T> read) {
        expect(isAbsent() || node.isArray(), "a list");
        return IntStream.range(0, node.size())
                .mapToObj(index -> read.apply(new JsonValue(file, path + "/" + index, node.get(index))))
                .toList();
    }

    Map<String, String> texts() {
        expect(isAbsent() || node.isObject(), "an object");
        Map<String, String> texts = new TreeMap<>();
        node.fieldNames().forEachRemaining(key -> texts.put(key, at(key).text()));
        return texts;
    }

    InputException error(String cause) {
        return new InputException(file + ": at " + path + ": " + cause);
    }

    private JsonNode expect(boolean holds, String what) {
        if (!holds) {
            throw error("expected " + what + ", found "
                    + (isAbsent() ? "nothing" : node.getNodeType().name().toLowerCase(Locale.ROOT)));
        }
        return node;
    }
}
