package io.qpkit.cli.device;

import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.suite.Suite;
import io.qpkit.rules.RuleBook;
import java.util.List;

/** The ids of the suite's cases, in order. */
public final class SuiteIds {
    private SuiteIds() {}

    public static List<String> of(RuleBook rules) {
        return Suite.cases(rules).stream().map(Case::id).toList();
    }
}
