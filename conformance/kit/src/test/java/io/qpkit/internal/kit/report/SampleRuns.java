package io.qpkit.internal.kit.report;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Choice;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Made-up results for the reports to show. */
final class SampleRuns {
    private static final RuleBook BOOK = RuleBook.standard();

    static final Rule MUST = BOOK.rule("flush.send.unsignaled");
    static final Rule SHOULD = BOOK.rule("range.timeout");
    static final Rule MAY = BOOK.rule("transition.reset-to-err");
    static final Rule UNREACHED = BOOK.rule("av.roce.grh");

    private static final Cell REACHED_CELL = BOOK.transitions().cell(QpType.RC, QpState.RTS, QpState.ERR);
    private static final Cell UNREACHED_CELL = BOOK.transitions().cell(QpType.RC, QpState.RTS, QpState.SQD);
    private static final Duration TIME = Duration.ofMillis(2);

    private SampleRuns() {}

    static CaseResult passed(String id) {
        List<Choice> choices = List.of(new Choice(MAY, "refused"), new Choice(MAY, "refused"));
        return new CaseResult(
                id, "A title", Outcome.PASSED, List.of(MAY), Set.of(REACHED_CELL), List.of(), choices, null, TIME);
    }

    static CaseResult failed(String id, String observed) {
        List<TraceLine> steps = List.of(
                new TraceLine(4, "post_send", "a", "SEND wr_id=7 unsignaled", "ok"),
                new TraceLine(5, "modify_qp", "a", "RTS -> ERR", "ok"),
                new TraceLine(6, "poll_cq", "a.send", "", observed));
        List<Finding> findings = List.of(new Finding(MUST, steps, "wr_id=7 WR_FLUSH_ERR"));
        return new CaseResult(id, id, Outcome.FAILED, List.of(MUST), Set.of(), findings, List.of(), null, TIME);
    }

    static CaseResult warned(String id) {
        Finding finding =
                new Finding(SHOULD, List.of(new TraceLine(1, "modify_qp", "a", "timeout=32", "ok")), "EINVAL");
        return new CaseResult(
                id, id, Outcome.WARNED, List.of(SHOULD), Set.of(), List.of(finding, finding), List.of(), null, TIME);
    }

    static CaseResult skipped(String id, String reason) {
        return new CaseResult(
                id,
                id,
                Outcome.SKIPPED,
                List.of(UNREACHED),
                Set.of(UNREACHED_CELL),
                List.of(),
                List.of(),
                reason,
                TIME);
    }

    static RunReport mixed(boolean wholeSuite, Ending ending) {
        return of(
                "soft",
                wholeSuite,
                ending,
                passed("transition/rc/one"),
                warned("range/one"),
                warned("range/two"),
                failed("flush/rc/rts/unsignaled-send", "nothing within 2 s"),
                skipped("create/xrc/one", "no XRC"),
                skipped("create/xrc/two", "no XRC"));
    }

    static RunReport of(String deviceName, boolean wholeSuite, Ending ending, CaseResult... results) {
        Port port = new Port(
                1, Port.LinkLayer.ETHERNET, 0, Map.of(0, new Port.GidEntry(Gid.ofIpv4(1), Port.GidType.ROCE_V2)), 0);
        Map<Limit, Integer> limits = Arrays.stream(Limit.values()).collect(Collectors.toMap(key -> key, key -> 4));
        RunPlan plan = new RunPlan(
                "1.2.3",
                new DeviceInfo(deviceName, deviceName, Set.of(QpType.RC), Set.of(), limits, port),
                false,
                results.length + (ending == Ending.COMPLETE ? 0 : 4),
                wholeSuite,
                List.of(MUST, SHOULD, MAY, UNREACHED),
                List.of(REACHED_CELL, UNREACHED_CELL),
                id -> "qpkit run --filter " + id);
        return new RunReport(plan, List.of(results), ending, Instant.EPOCH, Duration.ofSeconds(1));
    }
}
