package io.qpkit.model.internal.state;

import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request that has left its queue, as far as the model follows it, and whose completion nobody has polled.
 *
 * @param statuses those that would do; none for an unsignaled success
 * @param detail the fields that count if the status is {@code SUCCESS}
 * @param rules those that ask for it; the first is blamed if it differs or never comes
 * @param signaled null for a receive
 * @param request the {@code SendWr} or {@code RecvWr}, where peers are unseen
 */
public record ExpectedCompletion(
        long wrId,
        List<WcStatus> statuses,
        @Nullable Detail detail,
        List<Rule> rules,
        Presence presence,
        @Nullable Boolean signaled,
        @Nullable NotBefore notBefore,
        @Nullable Record request) {
    private static final List<WcStatus> FLUSHED = List.of(WcStatus.WR_FLUSH_ERR);

    /** Stands for any number of requests that are not known, so any completion fits it. */
    public static final ExpectedCompletion UNKNOWN =
            new ExpectedCompletion(0, List.of(WcStatus.values()), null, List.of(), Presence.OPTIONAL, null, null);

    public enum Presence {
        /** It comes by the deadline. */
        OWED,
        /** It depends on an unseen peer: it comes before those behind it, and by the deadline once its queue is flushed. */
        OPEN,
        /** It need not come. */
        OPTIONAL
    }

    /** A null member is one that verbs leave undefined. {@code carried} is {@code WITH_IMM}, {@code WITH_INV} or neither. */
    public record Detail(
            WcOpcode opcode,
            @Nullable Integer byteLen,
            @Nullable WcFlag carried,
            int immData,
            @Nullable Source source,
            boolean solicited) {
        public static Detail of(Request send) {
            return new Detail(
                    send.wcOpcode(),
                    send.fetches() && !send.hasOddBuffer() ? send.length() : null,
                    send.hasImmediate() ? WcFlag.WITH_IMM : null,
                    0,
                    null,
                    false);
        }
    }

    /** The sender of a datagram. */
    public record Source(int qpNum, boolean global) {}

    /** The earliest time at which a timer can have produced the completion. */
    public record NotBefore(RuleId rule, long timeNs) {}

    public ExpectedCompletion(
            long wrId,
            List<WcStatus> statuses,
            @Nullable Detail detail,
            List<Rule> rules,
            Presence presence,
            @Nullable Boolean signaled,
            @Nullable NotBefore notBefore) {
        this(wrId, statuses, detail, rules, presence, signaled, notBefore, null);
    }

    public static ExpectedCompletion flushed(long wrId, Rule rule, @Nullable Boolean signaled) {
        return new ExpectedCompletion(wrId, FLUSHED, null, List.of(rule), Presence.OWED, signaled, null);
    }

    public ExpectedCompletion with(Presence value) {
        return new ExpectedCompletion(wrId, statuses, detail, rules, value, signaled, notBefore, request);
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isUnknown() {
        return this == UNKNOWN;
    }

    public boolean isFlush() {
        return statuses.size() == 1 && statuses.get(0) == WcStatus.WR_FLUSH_ERR;
    }

    /** Whether it only stands for a queue entry, which hardware frees with the next completion. */
    public boolean isSilent() {
        return statuses.isEmpty();
    }

    public Violation missingOn(QueuePair qp) {
        return Violation.of(rules.get(0), this::describe)
                .in(qp.situation().withSignaled(signaled).asMissing());
    }

    public String describe() {
        return "wr_id=" + Long.toUnsignedString(wrId) + " "
                + (statuses.size() == WcStatus.values().length
                        ? "with any status"
                        : statuses.size() == WcStatus.values().length - 1
                                ? "with any error"
                                : statuses.stream().map(WcStatus::name).collect(Collectors.joining(" or ")));
    }

    /** The rules behind a success only word a failure, and would double the states with each request that may have waited. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof ExpectedCompletion that
                        && wrId == that.wrId
                        && presence == that.presence
                        && statuses.equals(that.statuses)
                        && Objects.equals(detail, that.detail)
                        && Objects.equals(signaled, that.signaled)
                        && Objects.equals(notBefore, that.notBefore)
                        && (detail != null || rules.equals(that.rules)));
    }

    @Override
    public int hashCode() {
        return Long.hashCode(wrId) * 31
                + (isSilent() || detail != null || isUnknown()
                        ? 0
                        : statuses.get(0).hashCode() + rules.get(0).hashCode());
    }
}
