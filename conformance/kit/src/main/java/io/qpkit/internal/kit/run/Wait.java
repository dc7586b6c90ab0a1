package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.model.Model;
import io.qpkit.internal.model.Verdict;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * How long to wait for a change, and the verdicts on what was seen if none comes. The model says what the device still
 * owes, by judging what was seen as if the deadline had passed.
 */
record Wait(long ns, Reading reading, List<Verdict> verdicts) {
    /** Something that was seen and has not been judged, with how it reads after a wait of some nanoseconds. */
    record Seen(Call call, LongFunction<String> result, Observation now, Observation waitedOut) {}

    enum Reading {
        /** The device may still be at work. */
        AS_SEEN,
        /** It has nothing left to do, it has let a deadline pass, or no step follows that this could mislead. */
        AT_REST,
        /** It has not shown something within a short wait, and is taken not to: that is optional, or its profile says so. */
        ASSUMED_AT_REST
    }

    /** With {@code last}, no step follows. */
    static Wait of(
            JudgedCalls calls,
            Timeouts timeouts,
            List<Seen> seen,
            long leastNs,
            BooleanSupplier mayShowMore,
            boolean last) {
        List<Verdict> waitedOut = judge(calls.model(), seen, Seen::waitedOut);
        if (waitedOut.stream()
                .allMatch(verdict -> verdict.wasCertain()
                        && verdict.violations().isEmpty()
                        && verdict.departures().isEmpty())) {
            return new Wait(leastNs, Reading.AT_REST, waitedOut);
        }
        boolean clean = waitedOut.stream()
                .allMatch(verdict ->
                        verdict.dropouts().isEmpty() && findings(verdict).isEmpty());
        List<Verdict> now = clean ? List.of() : judge(calls.model(), seen, Seen::now);
        long shortNs = Math.max(leastNs, timeouts.settle().toNanos());
        long retriesNs =
                waitedOut.stream().mapToLong(Verdict::longestRetriesNs).max().orElse(0);
        long owedNs = 0;
        boolean foreseen = false;
        for (int at = 0; at < now.size(); at++) {
            if (waitedOut.get(at).dropouts().size() > now.get(at).dropouts().size()
                    && waitedOut.get(at).violations().isEmpty()) {
                owedNs = timeouts.deadline().toNanos();
            }
            for (Violation missing : curedByTime(now.get(at), waitedOut.get(at))) {
                Finding finding = calls.findingIf(
                        missing, seen.get(at).call(), seen.get(at).result().apply(shortNs));
                if (missing.outcome() == null || !calls.findings().has(finding)) {
                    boolean listed =
                            !timeouts.isUnhurried() && calls.findings().isForeseen(finding, timeouts.searching());
                    foreseen |= listed;
                    owedNs = listed
                            ? owedNs
                            : Math.max(
                                    owedNs,
                                    (missing.outcome() == null ? timeouts.deadline() : timeouts.departure()).toNanos());
                }
            }
        }
        if (owedNs > 0 || foreseen) {
            return owedNs > 0
                    ? new Wait(owedNs + retriesNs, Reading.AT_REST, waitedOut)
                    : new Wait(shortNs, Reading.ASSUMED_AT_REST, waitedOut);
        }
        boolean mayBeMore = mayShowMore.getAsBoolean();
        long waitNs = mayBeMore ? shortNs : leastNs;
        if (last) {
            return new Wait(waitNs, Reading.AT_REST, waitedOut);
        }
        return mayBeMore && retriesNs == 0
                ? new Wait(waitNs, Reading.ASSUMED_AT_REST, waitedOut)
                : new Wait(waitNs, Reading.AS_SEEN, clean ? judge(calls.model(), seen, Seen::now) : now);
    }

    private static List<Violation> curedByTime(Verdict now, Verdict waitedOut) {
        List<Violation> late = findings(waitedOut);
        List<Violation> anyway = late.isEmpty() ? late : findings(now);
        return late.stream()
                .filter(one -> anyway.stream()
                        .noneMatch(other -> !other.mayMend()
                                && other.rule().equals(one.rule())
                                && Objects.equals(other.outcome(), one.outcome())))
                .toList();
    }

    private static List<Violation> findings(Verdict verdict) {
        return Seq.concat(verdict.violations(), Seq.concat(verdict.departures(), verdict.likelyDepartures()));
    }

    private static List<Verdict> judge(Model start, List<Seen> seen, Function<Seen, Observation> as) {
        List<Verdict> verdicts = new ArrayList<>(seen.size());
        for (Seen each : seen) {
            verdicts.add((verdicts.isEmpty()
                            ? start
                            : verdicts.get(verdicts.size() - 1).next())
                    .judge(as.apply(each)));
        }
        return verdicts;
    }
}
