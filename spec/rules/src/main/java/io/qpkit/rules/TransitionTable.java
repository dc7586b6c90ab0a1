package io.qpkit.rules;

import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;
import java.util.Set;

/** Which modifies are legal, for each QP type and pair of states. */
@SuppressWarnings("EnumOrdinal")
public final class TransitionTable {
    private static final int STATES = QpState.values().length;

    private final List<Cell> cells;
    private final Set<QpState> curStateAllowedIn;
    // Flat copies of the cells, so that the check is two loads and no branch.
    private final int[] required;
    private final int[] checked;

    /** Takes every cell, ordered by type, then from, then to. */
    public TransitionTable(List<Cell> cells, Set<QpState> curStateAllowedIn) {
        this.cells = List.copyOf(cells);
        this.curStateAllowedIn = Set.copyOf(curStateAllowedIn);
        required = new int[cells.size()];
        checked = new int[cells.size()];
        for (int i = 0; i < cells.size(); i++) {
            Cell cell = cells.get(i);
            AttrMask free = cell.optional().with(Attr.STATE);
            if (!allowsCurState(cell.from())) {
                free = free.without(Attr.CUR_STATE);
            }
            // An invalid cell asks for a bit that it does not look at, so no mask passes.
            required[i] = cell.valid() ? cell.required().bits() : 1;
            checked[i] = cell.valid() ? ~free.bits() : 0;
        }
    }

    /** The verdict of {@code ib_modify_qp_is_ok}. */
    public boolean isOk(QpType type, QpState from, QpState to, int mask) {
        int index = index(type, from, to);
        return (mask & checked[index]) == required[index];
    }

    public Cell cell(QpType type, QpState from, QpState to) {
        return cells.get(index(type, from, to));
    }

    public List<Cell> cells() {
        return cells;
    }

    public boolean allowsCurState(QpState state) {
        return curStateAllowedIn.contains(state);
    }

    private static int index(QpType type, QpState from, QpState to) {
        return (type.ordinal() * STATES + from.ordinal()) * STATES + to.ordinal();
    }
}
