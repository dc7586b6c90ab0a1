package io.qpkit.internal.kit.trace;

import io.qpkit.internal.trace.Entry;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the trace has shown of one QP so far. */
final class TracedQp {
    private static final Set<QpType> ORDINARY = EnumSet.of(QpType.RC, QpType.UC, QpType.UD);

    final int id;
    final TracedDevice device;
    final @Nullable QpType type;
    final int qpNum;
    /** Null if the trace does not have its creation. */
    final Entry.@Nullable QpCreated created;

    /** That of the last modify or query. */
    QpState state = QpState.RESET;
    /** Whether something that is not traced may have changed its state, other than by a fault. */
    boolean movedUnseen;
    /** What showed that a fault has moved it since its last change of state. */
    @Nullable
    Place fault;
    /** Its connection since the last reset. */
    @Nullable
    End end;
    /** Its posts and completions since the last reset. */
    @Nullable
    Ledger ledger;

    TracedQp(int id, TracedDevice device, @Nullable QpType type, int qpNum, Entry.@Nullable QpCreated created) {
        this.id = id;
        this.device = device;
        this.type = type;
        this.qpNum = qpNum;
        this.created = created;
        this.movedUnseen = created == null || created.byRdmaCm() || !device.followsTheRules();
    }

    /** Whether the kernel holds it to the table as it stands, and the trace has all of its modifies. */
    boolean isFullyKnown() {
        return !movedUnseen && created != null && created.plain() && ORDINARY.contains(type);
    }

    boolean isInError() {
        return fault != null || state == QpState.ERR || state == QpState.SQE;
    }

    /** After a reset, whether the program has begun to use it again. */
    boolean isInUse() {
        return (state != QpState.RESET && state != QpState.INIT) || (ledger != null && ledger.hasPosts());
    }

    static String name(@Nullable QpType type, int qpNum) {
        return (type == null ? "" : type + " ") + "QP 0x" + Integer.toHexString(qpNum);
    }

    @Override
    public String toString() {
        return name(type, qpNum) + " on " + device.name();
    }
}
