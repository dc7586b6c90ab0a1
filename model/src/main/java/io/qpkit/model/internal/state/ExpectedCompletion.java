package io.qpkit.model.internal.state;

import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A completion that the device has made, or owes, and that nobody has polled.
 *
 * @param detail the fields that count if the status is {@code SUCCESS}
 * @param rules those that ask for it; the first is blamed if it differs or never comes
 * @param slots how many queue entries polling it frees: its own, and those of unsignaled sends before it
 * @param stale its QP has been reset or destroyed since, so it may be gone
 */
public record ExpectedCompletion(
        long wrId,
        List<WcStatus> statuses,
        @Nullable Detail detail,
        List<Rule> rules,
        int slots,
        boolean stale,
        @Nullable NotBefore notBefore) {
    /** A null member is one that verbs leave undefined. {@code carried} is {@code WITH_IMM}, {@code WITH_INV} or neither. */
    public record Detail(
            WcOpcode opcode,
            @Nullable Integer byteLen,
            @Nullable WcFlag carried,
            int immData,
            @Nullable Source source,
            boolean solicited) {}

    /** The sender of a datagram. */
    public record Source(int qpNum, boolean global) {}

    /** The earliest time at which a timer can have produced the completion. */
    public record NotBefore(RuleId law, long timeNs) {}

    public static ExpectedCompletion failed(long wrId, List<WcStatus> statuses, List<Rule> rules) {
        return new ExpectedCompletion(wrId, statuses, null, rules, 1, false, null);
    }

    public static ExpectedCompletion flushed(long wrId, List<Rule> rules) {
        return failed(wrId, List.of(WcStatus.WR_FLUSH_ERR), rules);
    }

    public boolean isFlush() {
        return statuses.size() == 1 && statuses.get(0) == WcStatus.WR_FLUSH_ERR;
    }

    @Override
    public int hashCode() {
        return (Long.hashCode(wrId) * 31 + statuses.get(0).hashCode()) * 31 + rules.size() * 8 + slots;
    }

    ExpectedCompletion freeing(int count) {
        return new ExpectedCompletion(wrId, statuses, detail, rules, count, stale, notBefore);
    }

    ExpectedCompletion asStale() {
        return new ExpectedCompletion(wrId, statuses, detail, rules, slots, true, notBefore);
    }
}
