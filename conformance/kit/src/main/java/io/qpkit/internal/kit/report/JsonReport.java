package io.qpkit.internal.kit.report;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.qpkit.internal.rules.Names;
import io.qpkit.rules.InputException;
import io.qpkit.rules.RuleBook;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Writes and reads report.json. Keys that {@link ReportJson} does not have are ignored. */
public final class JsonReport {
    /** A run in which every case fails writes about 30 MB, and the launcher's heap holds not much more. */
    private static final long MAX_BYTES = 40L << 20;

    private static final JsonSetter.Value EMPTY_IF_ABSENT = JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL);

    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxDocumentLength(MAX_BYTES)
                            .build())
                    .build())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL))
            .withConfigOverride(List.class, list -> list.setSetterInfo(EMPTY_IF_ABSENT))
            .withConfigOverride(Map.class, map -> map.setSetterInfo(EMPTY_IF_ABSENT))
            .enable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .enable(
                    DeserializationFeature.READ_ENUMS_USING_TO_STRING,
                    DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .build();

    private JsonReport() {}

    public static Path fileOf(Path fileOrFolder) {
        return Files.isDirectory(fileOrFolder) ? fileOrFolder.resolve("report.json") : fileOrFolder;
    }

    static void write(RunReport report, OutputStream out) throws IOException {
        MAPPER.writeValue(out, ReportJson.of(report));
    }

    /** Reads the file, or the report.json of the folder. Bad input gets an {@link InputException} with the place. */
    public static RunReport read(Path fileOrFolder, RuleBook rules) {
        Path file = fileOf(fileOrFolder);
        try (InputStream in = Files.newInputStream(file)) {
            if (Files.size(file) > MAX_BYTES) {
                throw new InputException(file + ": larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
            }
            return new JsonReportReader(file, rules).read(bind(file, MAPPER.readTree(in)));
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr());
            throw new InputException(
                    file.toString(),
                    line,
                    "malformed JSON: "
                            + e.getOriginalMessage()
                                    .replaceFirst(
                                            "(?s)( \\(start marker| \\(bound as|: enable `| \\(not recognized as one).*",
                                            ""));
        } catch (IOException e) {
            throw new InputException("cannot read " + file + ": " + FileTrouble.reason(e));
        }
    }

    private static ReportJson bind(Path file, JsonNode root) throws JsonProcessingException {
        if (!root.hasNonNull("version") || !root.hasNonNull("cases")) {
            throw new InputException(file + ": not a report of qpkit, which has 'version' and 'cases'");
        }
        JsonNode version = root.get("version");
        if (version.isInt() && version.intValue() != ReportJson.VERSION) {
            throw error(
                    file,
                    "/version",
                    "format version " + version + " is unknown; this qpkit reads version " + ReportJson.VERSION);
        }
        try {
            return MAPPER.treeToValue(root, ReportJson.class);
        } catch (JsonMappingException e) {
            String place = e.getPath().stream()
                    .map(step -> "/" + Objects.requireNonNullElse(step.getFieldName(), step.getIndex()))
                    .collect(Collectors.joining());
            throw error(
                    file,
                    place,
                    e instanceof MismatchedInputException wrong && wrong.getTargetType() != null
                            ? mismatch(wrong.getTargetType(), place, root.at(place))
                            : e.getOriginalMessage());
        }
    }

    /** Jackson's own messages name Java classes, which mean nothing to the file's reader. */
    private static String mismatch(Class<?> type, String place, JsonNode found) {
        if (type.isEnum() && found.isTextual()) {
            return Names.unknown(
                    place.replaceFirst(".*/([a-z_]+).*", "$1"),
                    found.textValue(),
                    Arrays.stream(type.getEnumConstants()).map(String::valueOf).toList());
        }
        String expected =
                switch (type.getSimpleName()) {
                    case "int", "long", "Integer", "Long" -> "a whole number";
                    case "double" -> "a number";
                    case "boolean" -> "true or false";
                    case "List", "ArrayList" -> "a list";
                    default -> type == String.class || type.isEnum() ? "a string" : "an object";
                };
        String kind =
                found.isMissingNode() ? "nothing" : found.getNodeType().name().toLowerCase(Locale.ROOT);
        return "expected " + expected + ", found " + (found.isNumber() ? found : kind);
    }

    static InputException error(Path file, String place, String cause) {
        return new InputException(file + ": at " + place + ": " + cause);
    }
}
