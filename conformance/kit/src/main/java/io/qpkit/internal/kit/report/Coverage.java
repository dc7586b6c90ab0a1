package io.qpkit.internal.kit.report;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** How many of the table's cells and of the rules the device was judged by. A skipped case counts for nothing. */
record Coverage(Part<Cell> cells, Part<Rule> rules) {
    record Part<T>(int total, List<T> unreached) {
        static <T> Part<T> of(List<T> all, Set<T> reached) {
            return new Part<>(
                    all.size(),
                    all.stream().filter(item -> !reached.contains(item)).toList());
        }

        int exercised() {
            return total - unreached.size();
        }
    }

    static Coverage of(RunPlan plan, List<CaseResult> results) {
        Set<Cell> cells = new HashSet<>();
        Set<Rule> rules = new HashSet<>();
        for (CaseResult result : results) {
            if (result.outcome() != Outcome.SKIPPED) {
                cells.addAll(result.cells());
                rules.addAll(result.rules());
            }
        }
        return new Coverage(Part.of(plan.cells(), cells), Part.of(plan.rules(), rules));
    }

    static String name(Cell cell) {
        return cell.type() + " " + cell.from() + " -> " + cell.to();
    }

    @Override
    public String toString() {
        return cells.exercised() + " of " + cells.total() + " transition cells, " + rules.exercised() + " of "
                + rules.total() + " rules";
    }
}
