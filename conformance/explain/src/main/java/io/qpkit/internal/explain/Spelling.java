package io.qpkit.internal.explain;

import io.qpkit.internal.rules.Names;
import io.qpkit.rules.InputException;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads constants as they stand in programs and logs: by name in any language's dress, or by number. */
public final class Spelling {
    private static final Pattern NUMBER = Pattern.compile("(-?\\d{1,9})(?:\\.0+)?|0[xX](\\p{XDigit}{1,7})");

    private Spelling() {}

    public static QpType type(String word) {
        return constant(word, "QP type", Names.TYPES, QpType.class, QpType::code);
    }

    public static QpState state(String word) {
        return constant(word, "state", Names.STATES, QpState.class, QpState::code);
    }

    public static AttrMask mask(String text) {
        return MaskText.parse(text);
    }

    /** The kernel's are negative. */
    public static Errno errno(String word) {
        String name = bare(word).replaceFirst("^-", "");
        OptionalInt code = number(name);
        if (code.isPresent() && code.getAsInt() == 0) {
            throw new InputException("errno 0 is success; ibv_modify_qp gives its errno as its return value");
        }
        return code.isPresent()
                ? new Errno(code.getAsInt())
                : Names.ERRNOS.get(name.equalsIgnoreCase("ENOTSUP") ? "EOPNOTSUPP" : name);
    }

    /** Without what may stand round a name: a module or an enum before it, a semicolon or a comma after it. */
    static String bare(String word) {
        String text = word.strip();
        int end = text.length();
        while (end > 0 && (text.charAt(end - 1) == ';' || text.charAt(end - 1) == ',')) {
            end--;
        }
        boolean named = end > 0 && Character.isLetter(text.charAt(0));
        return text.substring(
                named ? Math.max(text.lastIndexOf('.', end - 1), text.lastIndexOf(':', end - 1)) + 1 : 0, end);
    }

    static <T> T name(String word, Names<T> names) {
        return names.find(word).orElseGet(() -> names.get(bare(word)));
    }

    /** A spreadsheet may have added {@code .0}. */
    static OptionalInt number(String word) {
        Matcher number = NUMBER.matcher(word);
        if (!number.matches()) {
            return OptionalInt.empty();
        }
        return OptionalInt.of(
                number.group(1) == null ? Integer.parseInt(number.group(2), 16) : Integer.parseInt(number.group(1)));
    }

    private static <E extends Enum<E>> E constant(
            String word, String kind, Names<E> names, Class<E> type, ToIntFunction<E> code) {
        Optional<E> named = names.find(word);
        if (named.isPresent()) {
            return named.get();
        }
        String name = bare(word);
        OptionalInt number = number(name);
        if (number.isEmpty()) {
            return names.get(name);
        }
        for (E constant : type.getEnumConstants()) {
            if (code.applyAsInt(constant) == number.getAsInt()) {
                return constant;
            }
        }
        throw new InputException("no " + kind + " has the number " + name + " (valid: "
                + Arrays.stream(type.getEnumConstants())
                        .map(each -> code.applyAsInt(each) + " " + each)
                        .collect(Collectors.joining(", "))
                + ")");
    }
}
