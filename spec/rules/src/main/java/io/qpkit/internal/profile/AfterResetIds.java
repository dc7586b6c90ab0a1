package io.qpkit.internal.profile;

import io.qpkit.verbs.QpState;
import java.util.Locale;
import java.util.regex.Pattern;

/** The ids of cases that repeat another after a reset. What a profile says of a case holds for its repeats. */
public final class AfterResetIds {
    private static final Pattern ORIGINAL = Pattern.compile("^([^/]+)/([^/]+)/");
    private static final Pattern REPEAT = Pattern.compile("^second-life/([^/]+)/after-(?:rts|err)/([^/]+)/");

    private AfterResetIds() {}

    public static String of(String original, QpState resetFrom) {
        return ORIGINAL.matcher(original)
                .replaceFirst("second-life/$2/after-" + resetFrom.name().toLowerCase(Locale.ROOT) + "/$1/");
    }

    /** Whether the patterns take the case, or the one that it repeats. */
    public static boolean covers(Globs patterns, String id) {
        return patterns.take(id) || patterns.take(REPEAT.matcher(id).replaceFirst("$2/$1/"));
    }
}
