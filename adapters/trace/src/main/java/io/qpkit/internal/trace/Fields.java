package io.qpkit.internal.trace;

import io.qpkit.verbs.Errno;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} words of one line. What is missing or malformed is an {@link IllegalArgumentException}. */
final class Fields {
    private static final int MOST = 128;

    // A line has few keys and each is asked for once, so a list of their hashes beats a map of substrings.
    private final int[] hashes = new int[MOST];
    private final int[] valueStarts = new int[MOST];
    private final int[] valueEnds = new int[MOST];
    private String line = "";
    private int count;

    /** Takes the words from {@code start} on, in the place of those of the last line. */
    void read(String text, int start) {
        line = text;
        count = 0;
        for (int at = start; at < text.length(); count++) {
            int space = text.indexOf(' ', at);
            int end = space < 0 ? text.length() : space;
            int hash = 0;
            for (; at < end && text.charAt(at) != '='; at++) {
                hash = 31 * hash + text.charAt(at);
            }
            if (at == end || count == MOST) {
                throw new IllegalArgumentException(at == end ? "a word is not key=value" : "it has too many words");
            }
            hashes[count] = hash;
            valueStarts[count] = at + 1;
            valueEnds[count] = end;
            at = end + 1;
        }
    }

    static long parse(String text) {
        return parse(text, 0, text.length());
    }

    private static long parse(String text, int start, int end) {
        return text.startsWith("0x", start)
                ? Long.parseUnsignedLong(text, start + 2, end, 16)
                : Long.parseLong(text, start, end, 10);
    }

    /** Of the last word that has the key; -1 if none does. */
    private int position(String key) {
        int hash = key.hashCode();
        int at = count - 1;
        while (at >= 0 && (hashes[at] != hash || !line.startsWith(key, valueStarts[at] - 1 - key.length()))) {
            at--;
        }
        return at;
    }

    private int required(String key) {
        int at = position(key);
        if (at < 0) {
            throw new IllegalArgumentException(key + " is missing");
        }
        return at;
    }

    boolean has(String key) {
        return position(key) >= 0;
    }

    String text(String key) {
        int at = required(key);
        return line.substring(valueStarts[at], valueEnds[at]);
    }

    long wide(String key) {
        int at = required(key);
        try {
            return parse(line, valueStarts[at], valueEnds[at]);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(key + " is no number", e);
        }
    }

    /** An unsigned value keeps its 32 bits. */
    int number(String key) {
        return (int) wide(key);
    }

    int numberOrZero(String key) {
        return has(key) ? number(key) : 0;
    }

    OptionalInt find(String key) {
        return has(key) ? OptionalInt.of(number(key)) : OptionalInt.empty();
    }

    boolean flag(String key) {
        return numberOrZero(key) != 0;
    }

    /** A list with commas between its items, and colons between the {@code width} parts of each. */
    List<List<String>> table(String key, int width) {
        List<List<String>> rows = new ArrayList<>();
        if (has(key) && !text(key).isEmpty()) {
            for (String item : text(key).split(",", -1)) {
                List<String> parts = List.of(item.split(":", -1));
                if (parts.size() != width) {
                    throw new IllegalArgumentException("an item of " + key + " does not have " + width + " parts");
                }
                rows.add(parts);
            }
        }
        return rows;
    }

    @Nullable
    Errno refusal() {
        int code = number("err");
        return code == 0 ? null : new Errno(code);
    }
}
