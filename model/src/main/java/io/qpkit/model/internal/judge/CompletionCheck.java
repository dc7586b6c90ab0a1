package io.qpkit.model.internal.judge;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Laws;
import io.qpkit.model.internal.law.Note;
import io.qpkit.model.internal.law.Notes;
import io.qpkit.model.internal.law.Way;
import io.qpkit.model.internal.state.Due;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.World;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcStatus;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a completion with the one that is due for the same request, in the fields that verbs define. */
record CompletionCheck(Context context, Side side, Due due, Completion completion) {
    static String describe(Due due) {
        return "wr_id=" + Long.toUnsignedString(due.wrId()) + " "
                + due.statuses().stream().map(WcStatus::name).collect(Collectors.joining(" or "));
    }

    static Law order(Side side, boolean flushed) {
        if (!flushed) {
            return Law.COMPLETION_IN_ORDER;
        }
        return side == Side.SEND ? Law.FLUSH_SEND_IN_ORDER : Law.FLUSH_RECV_IN_ORDER;
    }

    /** {@code othersBehind} says that the order of the queue was at stake. */
    Ruling judge(World world, boolean othersBehind, long atNs) {
        if (!due.statuses().contains(completion.status())) {
            Rule ownStatus = context.rule(Law.FLUSH_FAULT_OWN_STATUS);
            boolean flushedInstead =
                    completion.status() == WcStatus.WR_FLUSH_ERR && due.rules().contains(ownStatus);
            return new Ruling.Objection(flushedInstead ? ownStatus : due.rules().get(0), describe(due), 1, false);
        }
        Laws laws = context.laws();
        Notes notes = world.notes()
                .and(laws.kept(Law.COMPLETION_POSTED))
                .and(laws.kept(Law.COMPLETION_OWN_CQ))
                .and(laws.kept(due.isFlush() ? Law.FLUSH_EXACTLY_ONCE : Law.COMPLETION_ONCE));
        for (Rule rule : due.rules()) {
            notes = notes.and(Note.kept(rule));
        }
        if (othersBehind) {
            notes = notes.and(laws.kept(order(side, due.isFlush())));
        }
        Ruling ruling = Ruling.of(world.withNotes(notes));
        if (due.stale()) {
            ruling = taking(ruling, Law.RESET_UNPOLLED_COMPLETIONS, Way.KEPT, "no completion");
        }
        Due.NotBefore earliest = due.notBefore();
        if (earliest != null) {
            ruling = taking(
                    ruling,
                    earliest.law(),
                    atNs - earliest.timeNs() < 0 ? Way.EARLY : Way.WAITS,
                    "it no sooner than " + (earliest.timeNs() - atNs) + " ns later");
        }
        return due.detail() == null ? ruling : fields(ruling, due.detail());
    }

    private Ruling fields(Ruling status, Due.Detail detail) {
        Ruling ruling = field(
                status,
                Law.COMPLETION_OPCODE,
                completion.opcode() == detail.opcode(),
                () -> "opcode " + detail.opcode());
        Integer byteLen = detail.byteLen();
        if (byteLen != null) {
            ruling = field(
                    ruling, Law.COMPLETION_BYTE_LEN, completion.byteLen() == byteLen, () -> "byte_len=" + byteLen);
        }
        WcFlag carried = detail.carried();
        if (side == Side.RECV) {
            boolean right = Stream.of(WcFlag.WITH_IMM, WcFlag.WITH_INV)
                            .allMatch(flag -> completion.flags().contains(flag) == (flag == carried))
                    && (carried == null || completion.immData() == detail.immData());
            ruling = field(
                    ruling,
                    Law.COMPLETION_IMMEDIATE,
                    right,
                    () -> carried == null
                            ? "neither WITH_IMM nor WITH_INV"
                            : carried + " 0x" + Integer.toHexString(detail.immData()));
            ruling = detail.source() == null ? flag(ruling, Law.COMPLETION_CONNECTED_GRH_FLAG, WcFlag.GRH) : ruling;
        } else if (carried != null) {
            ruling = flag(ruling, Law.COMPLETION_SENDER_IMMEDIATE_FLAG, carried);
        }
        Due.Source source = detail.source();
        return source == null
                ? ruling
                : field(
                        ruling,
                        Law.UD_SOURCE,
                        completion.srcQp() == source.qpNum()
                                && completion.flags().contains(WcFlag.GRH) == source.global(),
                        () -> "src_qp=" + source.qpNum() + (source.global() ? " and" : " and no") + " GRH flag");
    }

    private Ruling field(Ruling ruling, Law law, boolean right, Supplier<String> expected) {
        return ruling.then(world -> right
                ? Ruling.of(world.noting(context.laws().kept(law)))
                : objection(law, describe(due) + " with " + expected.get()));
    }

    private Ruling flag(Ruling ruling, Law law, WcFlag flag) {
        boolean set = completion.flags().contains(flag);
        return taking(ruling, law, set ? Way.SET : Way.CLEAR, (set ? "no " : "the ") + "flag " + flag);
    }

    private Ruling taking(Ruling ruling, Law law, Way way, String expected) {
        return ruling.then(world -> context.laws()
                .note(law, way)
                .map(note -> Ruling.of(world.noting(note)))
                .orElseGet(() -> objection(law, expected)));
    }

    private Ruling objection(Law law, String expected) {
        return new Ruling.Objection(context.rule(law), expected, 2, false);
    }
}
