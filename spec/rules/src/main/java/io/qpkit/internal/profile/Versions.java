package io.qpkit.internal.profile;

import io.qpkit.internal.rules.Node;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of releases, both ends included. An end takes its later parts in: 6.12 holds 6.12.9-amd64. */
public record Versions(String from, String to) {
    private static final Pattern RELEASE = Pattern.compile("\\d{1,9}(\\.\\d{1,9})*");

    static Versions read(Node node) {
        Versions range = node.isMapping() ? ends(node) : new Versions(release(node), release(node));
        if (compare(range.from, range.to) > 0) {
            throw node.error("the range runs backwards, from " + range.from + " to " + range.to);
        }
        return range;
    }

    private static Versions ends(Node node) {
        node.allowKeys("from", "to");
        return new Versions(release(node.get("from")), release(node.get("to")));
    }

    private static String release(Node node) {
        if (!RELEASE.matcher(node.text()).matches()) {
            throw node.error("expected a release such as 6.12, found '" + node.text() + "'");
        }
        return node.text();
    }

    /** The numbers that a version such as {@code 6.12.9-amd64} starts with. */
    public static Optional<String> releaseOf(String version) {
        Matcher numbers = RELEASE.matcher(version);
        return numbers.lookingAt() ? Optional.of(numbers.group()) : Optional.empty();
    }

    public boolean holds(String version) {
        return startsBy(version)
                && releaseOf(version)
                        .filter(release -> compare(release, to) <= 0)
                        .isPresent();
    }

    boolean startsBy(String version) {
        return releaseOf(version).filter(release -> compare(from, release) <= 0).isPresent();
    }

    /** Compares as many parts as both have. */
    static int compare(String left, String right) {
        int[] lefts = parts(left);
        int[] rights = parts(right);
        int shared = Math.min(lefts.length, rights.length);
        return Arrays.compare(lefts, 0, shared, rights, 0, shared);
    }

    private static int[] parts(String release) {
        return Arrays.stream(release.split("\\.")).mapToInt(Integer::parseInt).toArray();
    }

    @Override
    public String toString() {
        return from.equals(to) ? from : from + " to " + to;
    }
}
