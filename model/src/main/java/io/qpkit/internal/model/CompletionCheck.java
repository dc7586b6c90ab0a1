package io.qpkit.internal.model;

import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleHits;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcStatus;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a completion with the one that is due for the same request, in the fields that verbs define. */
record CompletionCheck(Context context, Side side, ExpectedCompletion due, Completion completion) {
    static String describe(ExpectedCompletion due) {
        return "wr_id=" + Long.toUnsignedString(due.wrId()) + " "
                + due.statuses().stream().map(WcStatus::name).collect(Collectors.joining(" or "));
    }

    static RuleId order(Side side, boolean flushed) {
        if (!flushed) {
            return RuleId.COMPLETION_IN_ORDER;
        }
        return side == Side.SEND ? RuleId.FLUSH_SEND_IN_ORDER : RuleId.FLUSH_RECV_IN_ORDER;
    }

    /** {@code othersBehind} says that the order of the queue was at stake. */
    Ruling judge(DeviceState world, boolean othersBehind, long atNs) {
        if (!due.statuses().contains(completion.status())) {
            Rule ownStatus = context.rule(RuleId.FLUSH_FAULT_OWN_STATUS);
            boolean flushedInstead =
                    completion.status() == WcStatus.WR_FLUSH_ERR && due.rules().contains(ownStatus);
            return new Ruling.Objection(flushedInstead ? ownStatus : due.rules().get(0), describe(due), 1, false);
        }
        RuleIndex laws = context.laws();
        RuleHits notes = world.notes()
                .and(laws.kept(RuleId.COMPLETION_POSTED))
                .and(laws.kept(RuleId.COMPLETION_OWN_CQ))
                .and(laws.kept(due.isFlush() ? RuleId.FLUSH_EXACTLY_ONCE : RuleId.COMPLETION_ONCE));
        for (Rule rule : due.rules()) {
            notes = notes.and(RuleHit.kept(rule));
        }
        if (othersBehind) {
            notes = notes.and(laws.kept(order(side, due.isFlush())));
        }
        Ruling ruling = Ruling.of(world.withNotes(notes));
        if (due.stale()) {
            ruling = taking(ruling, RuleId.RESET_UNPOLLED_COMPLETIONS, Outcome.KEPT, "no completion");
        }
        ExpectedCompletion.NotBefore earliest = due.notBefore();
        if (earliest != null) {
            ruling = taking(
                    ruling,
                    earliest.law(),
                    atNs - earliest.timeNs() < 0 ? Outcome.EARLY : Outcome.WAITS,
                    "it no sooner than " + (earliest.timeNs() - atNs) + " ns later");
        }
        return due.detail() == null ? ruling : fields(ruling, due.detail());
    }

    private Ruling fields(Ruling status, ExpectedCompletion.Detail detail) {
        Ruling ruling = field(
                status,
                RuleId.COMPLETION_OPCODE,
                completion.opcode() == detail.opcode(),
                () -> "opcode " + detail.opcode());
        Integer byteLen = detail.byteLen();
        if (byteLen != null) {
            ruling = field(
                    ruling, RuleId.COMPLETION_BYTE_LEN, completion.byteLen() == byteLen, () -> "byte_len=" + byteLen);
        }
        WcFlag carried = detail.carried();
        if (side == Side.RECV) {
            boolean right = Stream.of(WcFlag.WITH_IMM, WcFlag.WITH_INV)
                            .allMatch(flag -> completion.flags().contains(flag) == (flag == carried))
                    && (carried == null || completion.immData() == detail.immData());
            ruling = field(
                    ruling,
                    RuleId.COMPLETION_IMMEDIATE,
                    right,
                    () -> carried == null
                            ? "neither WITH_IMM nor WITH_INV"
                            : carried + " 0x" + Integer.toHexString(detail.immData()));
            ruling = detail.source() == null ? flag(ruling, RuleId.COMPLETION_CONNECTED_GRH_FLAG, WcFlag.GRH) : ruling;
        } else if (carried != null) {
            ruling = flag(ruling, RuleId.COMPLETION_SENDER_IMMEDIATE_FLAG, carried);
        }
        ExpectedCompletion.Source source = detail.source();
        return source == null
                ? ruling
                : field(
                        ruling,
                        RuleId.UD_SOURCE,
                        completion.srcQp() == source.qpNum()
                                && completion.flags().contains(WcFlag.GRH) == source.global(),
                        () -> "src_qp=" + source.qpNum() + (source.global() ? " and" : " and no") + " GRH flag");
    }

    private Ruling field(Ruling ruling, RuleId law, boolean right, Supplier<String> expected) {
        return ruling.then(world -> right
                ? Ruling.of(world.noting(context.laws().kept(law)))
                : objection(law, describe(due) + " with " + expected.get()));
    }

    private Ruling flag(Ruling ruling, RuleId law, WcFlag flag) {
        boolean set = completion.flags().contains(flag);
        return taking(ruling, law, set ? Outcome.SET : Outcome.CLEAR, (set ? "no " : "the ") + "flag " + flag);
    }

    private Ruling taking(Ruling ruling, RuleId law, Outcome way, String expected) {
        return ruling.then(world -> context.laws()
                .note(law, way)
                .map(note -> Ruling.of(world.noting(note)))
                .orElseGet(() -> objection(law, expected)));
    }

    private Ruling objection(RuleId law, String expected) {
        return new Ruling.Objection(context.rule(law), expected, 2, false);
    }
}
