package io.qpkit.internal.kit.suite;

import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.rules.RuleBook;
import java.util.List;
import java.util.stream.IntStream;

/** The suite's cases, made once for the tests that run a few of them. */
public final class SuiteCases {
    private static final List<Case> ALL = Suite.cases(RuleBook.standard());

    private SuiteCases() {}

    /** Every nth case, or all with {@code -Dqpkit.wholeSuite=true}. */
    public static List<Case> sample(int n) {
        int stride = Boolean.getBoolean("qpkit.wholeSuite") ? 1 : n;
        return IntStream.iterate(0, at -> at < ALL.size(), at -> at + stride)
                .mapToObj(ALL::get)
                .toList();
    }

    public static Case byId(String id) {
        return ALL.stream().filter(each -> each.id().equals(id)).findFirst().orElseThrow();
    }
}
