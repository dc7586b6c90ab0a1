package io.qpkit.internal.kit.export;

import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.WcFlag;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Ends a program whose CQ gave a wrong completion, one too many, or none. */
record CompletionCheck(Symbols symbols, Judge judge, Observation.Polled polled, int position, Body body) {

    /** A member of a completion, and the values to try in it: their C, with the completion that has each. */
    private record Field(String name, String expression, String format, Map<String, List<Completion>> values) {}

    /** The request, if what is wrong is that its timer expired too soon. The program reads the clock before it posts that. */
    static Optional<Observation.SendsPosted> timed(Observation last, Judge judge) {
        if (!(last instanceof Observation.Polled polled) || polled.completions().isEmpty()) {
            return Optional.empty();
        }
        Completion wc = polled.completions().get(0);
        return judge.shows(at(polled, wc, polled.atNs())) && !judge.shows(at(polled, wc, NextCompletion.LATE_NS))
                ? judge.seen(Observation.SendsPosted.class).stream()
                        .filter(posted -> posted.chain().stream().anyMatch(wr -> wr.wrId() == wc.wrId()))
                        .reduce((older, newer) -> newer)
                : Optional.empty();
    }

    /** {@code n} holds the number of completions in {@code wc}. */
    void write() {
        NextCompletion legal = NextCompletion.of(polled.cq(), judge);
        boolean listable = judge.shows(polled)
                && legal.statuses().size() <= Body.MOST_CHOICES
                && (legal.none() || !legal.statuses().isEmpty());
        String absent = "n < " + (position + 1);
        if (polled.completions().isEmpty()) {
            boolean one = listable && legal.statuses().size() == 1;
            body.conclude(
                    listable ? text(legal) : "a completion",
                    "%s",
                    List.of(absent + " ? \"no completion\" : ibv_wc_status_str(" + wc() + ".status)"),
                    absent + (one ? " || " + differs(legal) : ""));
            return;
        }
        Completion seen = polled.completions().get(0);
        if (legal.has(seen) && (field(seen) || early(seen))) {
            return;
        }
        boolean listed = listable && !legal.has(seen);
        String expected = listed ? text(legal) : "other than " + Looks.text(seen);
        boolean owed = listed && !legal.none();
        body.add(
                owed
                        ? body.exitIf(absent, Body.Otherwise.BUG, "expected " + expected + ", got no completion")
                        : body.exitIf(absent, Body.Otherwise.LEGAL, "no completion came, which is legal"));
        body.conclude(
                expected,
                "wr_id " + (Layout.number(seen.wrId()).startsWith("0x") || expected.contains("0x") ? "%#llx" : "%llu")
                        + " with %s",
                List.of("(unsigned long long)" + wc() + ".wr_id", "ibv_wc_status_str(" + wc() + ".status)"),
                listed
                        ? differs(legal)
                        : wc() + ".wr_id == " + Layout.number(seen.wrId()) + " && " + wc() + ".status == IBV_WC_"
                                + seen.status());
    }

    /** Finds the member in which another value would keep the rule, and says whether there is one. */
    private boolean field(Completion seen) {
        if (!judge.shows(at(polled, seen, NextCompletion.LATE_NS))) {
            return false;
        }
        for (Field field : fields(seen)) {
            List<String> right = field.values().entrySet().stream()
                    .filter(value -> value.getValue().stream()
                            .anyMatch(wc -> !judge.shows(at(polled, wc, NextCompletion.LATE_NS))))
                    .map(Map.Entry::getKey)
                    .toList();
            if (!right.isEmpty()) {
                leaveUnlessItIs(seen);
                body.concludeValue(
                        field.name(),
                        right,
                        field.format(),
                        field.expression(),
                        right.stream()
                                .map(value -> field.expression() + " != " + value)
                                .collect(Collectors.joining(" && ")));
                return true;
            }
        }
        return false;
    }

    private List<Field> fields(Completion seen) {
        List<SendWr> sends = Seq.flatMap(judge.seen(Observation.SendsPosted.class), Observation.SendsPosted::chain);
        List<Integer> lengths = Seq.flatMap(sends, wr -> {
            int length = wr.sgList().stream().mapToInt(Sge::length).sum();
            return List.of(length, length + GRH_BYTES, 0, Long.BYTES);
        });
        List<Integer> immediates = Seq.map(sends, SendWr::immData);
        List<Integer> qps = Seq.map(symbols.all(Qp.class), Qp::qpNum);
        int qp = seen.qpNum();
        WcOpcode opcode = seen.opcode();
        int length = seen.byteLen();
        int source = seen.srcQp();
        List<Field> fields = new ArrayList<>(List.of(
                field("qp_num", "%u", qps, symbols::qpNumber, it -> with(seen, it, opcode, length, source)),
                field(
                        "opcode",
                        "%d",
                        List.of(WcOpcode.values()),
                        it -> "IBV_WC_" + it,
                        it -> with(seen, qp, it, length, source)),
                field("byte_len", "%u", lengths, Integer::toUnsignedString, it -> with(seen, qp, opcode, it, source)),
                field("src_qp", "%u", qps, symbols::qpNumber, it -> with(seen, qp, opcode, length, it))));
        Field immediate = field("imm_data", "%#x", immediates, Layout::unsigned, it -> flagged(seen, seen.flags(), it));
        fields.add(new Field("imm_data", "ntohl(" + immediate.expression() + ")", "%#x", immediate.values()));
        List<Integer> carried = Seq.flatMap(sends, wr -> List.of(wr.immData(), wr.invalidateRkey()));
        for (WcFlag flag : WcFlag.values()) {
            Set<WcFlag> flags = new HashSet<>(seen.flags());
            boolean set = !flags.remove(flag) && flags.add(flag);
            if (set && flag == WcFlag.WITH_INV) {
                flags.remove(WcFlag.WITH_IMM); // The two share one member.
            }
            fields.add(new Field(
                    "IBV_WC_" + flag,
                    "!!(" + wc() + ".wc_flags & IBV_WC_" + flag + ")",
                    "%d",
                    Map.of(
                            set ? "1" : "0",
                            Seq.map(Seq.append(carried, seen.immData()), it -> flagged(seen, flags, it)))));
        }
        return fields;
    }

    private <T> Field field(
            String name, String format, List<T> values, Function<T, String> text, Function<T, Completion> with) {
        Map<String, List<Completion>> tried = new LinkedHashMap<>();
        values.forEach(value -> tried.put(text.apply(value), List.of(with.apply(value))));
        return new Field(name, wc() + "." + name, format, tried);
    }

    private boolean early(Completion seen) {
        Optional<Observation.SendsPosted> posted = timed(polled, judge).filter(unused -> !body.isRepeated());
        if (posted.isEmpty()) {
            return false;
        }
        long early = polled.atNs();
        for (long late = NextCompletion.LATE_NS; late - early > 1; ) {
            long middle = early + (late - early) / 2;
            if (judge.shows(at(polled, seen, middle))) {
                early = middle;
            } else {
                late = middle;
            }
        }
        long leastUs = TimeUnit.NANOSECONDS.toMicros(early - posted.get().atNs());
        body.add("long long took = now_us() - start;");
        leaveUnlessItIs(seen);
        body.conclude(
                seen.status() + " after at least " + leastUs + " us",
                "it after %lld us",
                List.of("took"),
                "took < " + leastUs);
        return true;
    }

    private void leaveUnlessItIs(Completion seen) {
        boolean only = NextCompletion.of(polled.cq(), judge).isOnly(seen);
        body.add(body.exitIf(
                "n < " + (position + 1) + " || "
                        + differs(new NextCompletion(Map.of(seen.wrId(), Set.of(seen.status())), false)),
                only ? Body.Otherwise.SET_UP_FAILED : Body.Otherwise.LEGAL,
                only ? "expected " + Looks.text(seen) : "no " + Looks.text(seen) + ", so this run shows nothing"));
    }

    /** The condition that the completion is none of the legal ones. */
    private String differs(NextCompletion legal) {
        List<String> each = new ArrayList<>();
        legal.statuses().forEach((wrId, statuses) -> {
            boolean many = statuses.size() > Body.MOST_CHOICES;
            String status = many
                    ? wc() + ".status == IBV_WC_SUCCESS"
                    : statuses.stream()
                            .map(it -> wc() + ".status != IBV_WC_" + it)
                            .collect(Collectors.joining(" && "));
            each.add(wc() + ".wr_id != " + Layout.number(wrId)
                    + (many && statuses.contains(WcStatus.SUCCESS)
                            ? ""
                            : " || " + (statuses.size() > 1 && !many ? "(" + status + ")" : status)));
        });
        return each.isEmpty() ? "1" : each.size() == 1 ? each.get(0) : "(" + String.join(") && (", each) + ")";
    }

    private static String text(NextCompletion legal) {
        List<String> each = new ArrayList<>();
        legal.statuses()
                .forEach((wrId, statuses) -> each.add("wr_id " + Layout.number(wrId)
                        + (statuses.size() <= Body.MOST_CHOICES
                                ? " with "
                                        + statuses.stream().map(WcStatus::name).collect(Collectors.joining(" or "))
                                : statuses.contains(WcStatus.SUCCESS) ? "" : " with an error")));
        return String.join(", or ", legal.none() ? Seq.append(each, "no completion") : each);
    }

    private String wc() {
        return "wc[" + position + "]";
    }

    private static Completion with(Completion wc, int qpNum, WcOpcode opcode, int byteLen, int srcQp) {
        return new Completion(wc.wrId(), wc.status(), qpNum, opcode, byteLen, wc.flags(), wc.immData(), srcQp);
    }

    private static Completion flagged(Completion wc, Set<WcFlag> flags, int immData) {
        return new Completion(
                wc.wrId(), wc.status(), wc.qpNum(), wc.opcode(), wc.byteLen(), flags, immData, wc.srcQp());
    }

    private static Observation at(Observation.Polled polled, Completion wc, long ns) {
        return new Observation.Polled(polled.cq(), List.of(wc), null, false, ns);
    }
}
