package io.qpkit.internal.profile;

import io.qpkit.internal.rules.Names;
import io.qpkit.rules.InputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** Patterns for case ids, in {@code --filter} and in profiles. A recorded profile has thousands, so plain ones are hashed. */
public final class Globs {
    private final List<String> patterns;
    private final Set<String> plain = new HashSet<>();
    private final List<String> wild = new ArrayList<>();

    public Globs(List<String> patterns) {
        this.patterns = List.copyOf(patterns);
        for (String pattern : patterns) {
            String bare = pattern.strip().toLowerCase(Locale.ROOT).replaceFirst("/$", "");
            (bare.contains("*") || bare.contains("?") ? wild : plain).add(bare);
        }
    }

    /** A pattern that takes none of the ids is an error even beside one that does: it is a typo. */
    public static Globs checked(String option, List<String> patterns, List<String> ids) {
        for (String pattern : patterns) {
            if (ids.stream().noneMatch(new Globs(List.of(pattern))::take)) {
                List<String> valid = ids.stream()
                        .flatMap(Globs::withFolders)
                        .distinct()
                        .sorted()
                        .toList();
                throw new InputException(option + " matches nothing: " + Names.unknown("case", pattern, valid)
                        + " ('qpkit run --list' prints the ids)");
            }
        }
        return new Globs(patterns);
    }

    public List<String> patterns() {
        return patterns;
    }

    /** Whether a pattern matches the id or one of its folders. */
    public boolean take(String id) {
        return withFolders(id.toLowerCase(Locale.ROOT))
                .anyMatch(part -> plain.contains(part) || wild.stream().anyMatch(glob -> matches(glob, part)));
    }

    private static Stream<String> withFolders(String id) {
        return Stream.iterate(
                id, part -> !part.isEmpty(), part -> part.substring(0, Math.max(0, part.lastIndexOf('/'))));
    }

    static boolean matches(String glob, String text) {
        return FilenameUtils.wildcardMatch(text, glob, IOCase.INSENSITIVE);
    }
}
