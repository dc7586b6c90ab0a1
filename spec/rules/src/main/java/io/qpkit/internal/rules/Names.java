package io.qpkit.internal.rules;

import io.qpkit.rules.InputException;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WcStatus;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Looks a word up as people type it: in any case, with dashes or underscores, with or without its C prefix. */
public final class Names<T> {
    public static final Names<QpState> STATES =
            of("state", QpState.class, "QPS_").alias("ERROR", QpState.ERR);
    public static final Names<QpType> TYPES = of("QP type", QpType.class, "QPT_")
            .alias("XRC_SEND", QpType.XRC_INI)
            .alias("XRC_RECV", QpType.XRC_TGT);
    public static final Names<Attr> ATTRS = of("attribute", Attr.class, "QP_");
    public static final Names<QpField> FIELDS = of("attribute", byName(List.of(QpField.values()), QpField::cName));
    static final Names<WcStatus> STATUSES = of("status", WcStatus.class, "WC_");
    static final Names<EventType> EVENTS = of("event", EventType.class, "EVENT_");
    public static final Names<Errno> ERRNOS = of("errno", byName(Errno.named(), Errno::toString));

    private static final int LONGEST_QUOTE = 60;
    private static final int LONGEST_LIST = 12;
    private static final int LONGEST_LIST_WITHOUT_A_GUESS = 40;

    private final String kind;
    private final String family;
    private final List<String> spellings;
    private final Map<String, T> byKey = new HashMap<>();

    private Names(String kind, String family, Map<String, T> values) {
        this.kind = kind;
        this.family = family;
        this.spellings = List.copyOf(values.keySet());
        values.forEach((name, value) -> byKey.put(key(name), value));
        if (!family.isEmpty()) {
            values.forEach((name, value) -> byKey.put("IBV_" + family + name, value));
        }
    }

    public static <T> Names<T> of(String kind, Map<String, T> values) {
        return new Names<>(kind, "", values);
    }

    public static <E extends Enum<E>> Names<E> of(String kind, Class<E> type) {
        return of(kind, type, "");
    }

    /** {@code family} is what follows {@code IBV_} or {@code IB_} in the constants' names in C. */
    public static <E extends Enum<E>> Names<E> of(String kind, Class<E> type, String family) {
        return new Names<>(kind, family, byName(List.of(type.getEnumConstants()), Enum::name));
    }

    public static <T> Map<String, T> byName(List<T> values, Function<T, String> name) {
        Map<String, T> named = new LinkedHashMap<>();
        values.forEach(value -> named.put(name.apply(value), value));
        return named;
    }

    private Names<T> alias(String name, T value) {
        byKey.put(name, value);
        return this;
    }

    public Optional<T> find(String word) {
        // Most words are spelt as in C, and a table may have millions.
        T exact = byKey.get(word);
        return Optional.ofNullable(exact == null ? byKey.get(bare(word)) : exact);
    }

    /** The value, or an {@link InputException} that names the nearest valid word. */
    public T get(String word) {
        return find(word).orElseThrow(() -> new InputException(unknown(word)));
    }

    public String unknown(String word) {
        return unknown(kind, word, bare(word), spellings);
    }

    /** The message for a word that is none of the valid ones. */
    public static String unknown(String kind, String word, Collection<String> valid) {
        return unknown(kind, word, key(word), valid);
    }

    private static String unknown(String kind, String word, String typedKey, Collection<String> valid) {
        String typed = shorten(typedKey);
        // A word that is part of a name, such as MTU, is nearer to that name than its edit distance says.
        Comparator<String> nearness = Comparator.<String, Boolean>comparing(
                        name -> typed.length() < 3 || !key(name).contains(typed))
                .thenComparing(name -> LevenshteinDistance.getDefaultInstance().apply(typed, key(name)));
        Optional<String> guess = valid.stream().min(nearness).filter(name -> resembles(typed, key(name)));
        boolean listed = guess.isEmpty()
                ? !valid.isEmpty() && valid.size() <= LONGEST_LIST_WITHOUT_A_GUESS
                : valid.size() > 1 && valid.size() <= LONGEST_LIST;
        return "unknown " + kind + " '" + shorten(word) + "'"
                + guess.map(name -> "; did you mean " + name + "?").orElse(valid.isEmpty() ? "; there is none" : "")
                + (listed ? " (valid: " + String.join(", ", valid) + ")" : "");
    }

    private static boolean resembles(String typed, String name) {
        return name.contains(typed)
                || LevenshteinDistance.getDefaultInstance().apply(typed, name) <= Math.max(2, typed.length() / 2);
    }

    static String shorten(String word) {
        return word.length() > LONGEST_QUOTE ? word.substring(0, LONGEST_QUOTE) + "..." : word;
    }

    private String bare(String word) {
        String key = key(word);
        for (String library : List.of("IBV_", "IB_")) {
            if (!family.isEmpty() && key.startsWith(library + family)) {
                return key.substring(library.length() + family.length());
            }
        }
        return key;
    }

    static String key(String word) {
        return word.strip().toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
