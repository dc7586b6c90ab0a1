package io.qpkit.internal.agent;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The agent as the jar holds it. */
public final class AgentFiles {
    private static final Pattern LOCAL_INCLUDE = Pattern.compile("^#include \"(.+)\"$", Pattern.MULTILINE);

    private AgentFiles() {}

    /** For the machine that built qpkit. Empty if that had no C compiler. */
    public static Optional<byte[]> program() {
        return read("qpkit-agent");
    }

    /** As one C file. */
    static String source() {
        return withIncludes("agent.c", new HashSet<>());
    }

    private static String withIncludes(String name, Set<String> included) {
        if (!included.add(name)) {
            return "";
        }
        return LOCAL_INCLUDE
                .matcher(new String(read(name).orElseThrow(), StandardCharsets.UTF_8))
                .replaceAll(include -> Matcher.quoteReplacement(withIncludes(include.group(1), included)));
    }

    private static Optional<byte[]> read(String name) {
        try (InputStream in = AgentFiles.class.getResourceAsStream(name)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
