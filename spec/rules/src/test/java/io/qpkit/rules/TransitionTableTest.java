package io.qpkit.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.rules.RuleTables;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TransitionTableTest {
    private final TransitionTable table = RuleBook.standard().transitions();

    @Test
    void everyCellIsAsLinuxHasIt() throws IOException {
        List<String> ours = table.cells().stream()
                .map(cell -> String.join(
                        "\t",
                        cell.type().name(),
                        cell.from().name(),
                        cell.to().name(),
                        cell.valid() ? "yes" : "no",
                        names(cell.required()),
                        names(cell.optional()),
                        Long.toString(acceptedMasks(cell))))
                .toList();
        try (InputStream in = getClass().getResourceAsStream("/linux-transitions.tsv")) {
            List<String> linux = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .skip(2)
                    .toList();
            assertThat(ours).hasSize(392).containsExactlyInAnyOrderElementsOf(linux);
        }
    }

    @Test
    void aBitOutsideTheCellIsRefusedWhetherOrNotItHasAName() {
        for (Cell cell : table.cells()) {
            for (int position = 0; position < Integer.SIZE; position++) {
                int bit = 1 << position;
                assertThat(table.isOk(
                                cell.type(),
                                cell.from(),
                                cell.to(),
                                cell.minimal().bits() | bit))
                        .as("%s with bit %d", cell, position)
                        .isEqualTo(cell.valid() && (cell.maximal().bits() & bit) != 0);
            }
        }
    }

    @Test
    void curStateIsRefusedInAStateThatTheFileDoesNotList() {
        Map<String, String> files = RuleTables.standardFiles();
        files.compute(
                "transitions.yaml",
                (name, text) -> text.replace("allowed_in: [RTR, RTS, SQD, SQE]", "allowed_in: [RTR]"));
        int mask = AttrMask.of(Attr.STATE, Attr.CUR_STATE).bits();
        assertThat(table.isOk(QpType.RC, QpState.RTS, QpState.RTS, mask)).isTrue();
        assertThat(RuleTables.read(files).transitions().isOk(QpType.RC, QpState.RTS, QpState.RTS, mask))
                .isFalse();
    }

    /** Tries every subset of the cell's bits; the other test covers the bits outside it. */
    private long acceptedMasks(Cell cell) {
        int all = cell.maximal().bits();
        long accepted = 0;
        int mask = 0;
        do {
            accepted += table.isOk(cell.type(), cell.from(), cell.to(), mask) ? 1 : 0;
            mask = (mask - all) & all;
        } while (mask != 0);
        return accepted;
    }

    private static String names(AttrMask mask) {
        return mask.isEmpty() ? "-" : mask.attrs().stream().map(Attr::name).collect(Collectors.joining("|"));
    }
}
