package io.qpkit.internal.kit.report;

import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceInfo;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a run before its first case.
 *
 * @param wholeSuite whether nothing was left out, so that a rule which no case reaches is a gap
 * @param rules all that there are
 * @param cells those that are reachable for the device's QP types
 * @param again from a case's id, the shell command that runs it alone
 */
public record RunPlan(
        String qpkitVersion,
        DeviceInfo device,
        boolean strict,
        int cases,
        boolean wholeSuite,
        List<Rule> rules,
        List<Cell> cells,
        UnaryOperator<String> again,
        Terms terms,
        @Nullable Shard shard) {
    /** A run that is held against the rules alone, and is no shard. */
    public RunPlan(
            String qpkitVersion,
            DeviceInfo device,
            boolean strict,
            int cases,
            boolean wholeSuite,
            List<Rule> rules,
            List<Cell> cells,
            UnaryOperator<String> again) {
        this(qpkitVersion, device, strict, cases, wholeSuite, rules, cells, again, Terms.NONE, null);
    }
}
