package io.qpkit.internal.profile;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** Case ids, matched as {@code --filter} matches them. A recorded profile has thousands, so plain ones are hashed. */
public final class Globs {
    private final List<String> patterns;
    private final Set<String> plain = new HashSet<>();
    private final List<String> wild = new ArrayList<>();

    public Globs(List<String> patterns) {
        this.patterns = List.copyOf(patterns);
        for (String pattern : patterns) {
            String bare = pattern.toLowerCase(Locale.ROOT).replaceFirst("/$", "");
            (bare.contains("*") || bare.contains("?") ? wild : plain).add(bare);
        }
    }

    public List<String> patterns() {
        return patterns;
    }

    /** Whether a pattern matches the id or one of its folders. */
    public boolean take(String id) {
        String lower = id.toLowerCase(Locale.ROOT);
        for (int end = lower.length(); end > 0; end = lower.lastIndexOf('/', end - 1)) {
            String part = lower.substring(0, end);
            if (plain.contains(part) || wild.stream().anyMatch(glob -> matches(glob, part))) {
                return true;
            }
        }
        return false;
    }

    static boolean matches(String glob, String text) {
        return FilenameUtils.wildcardMatch(text, glob, IOCase.INSENSITIVE);
    }
}
