package io.qpkit.model.internal.rules.completion;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.diagnose.Match;
import io.qpkit.model.internal.rules.flush.ErrorState;
import io.qpkit.model.internal.rules.flush.Flush;
import io.qpkit.model.internal.rules.flush.Reset;
import io.qpkit.model.internal.rules.flush.UnseenPeer;
import io.qpkit.model.internal.rules.requester.Completer;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.WorkQueue;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.WcStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Judges a completion whose request is known, and takes it from its queue. */
final class CompletionRules {
    private CompletionRules() {}

    static List<DeviceState> judge(DeviceState state, Match match) {
        ExpectedCompletion expected = match.expected();
        WcStatus status = match.completion().status();
        DeviceState judged = ownCq(taken(state, match), match);
        judged = inOrder(Flush.recvInOrder(Flush.sendInOrder(judged, match), match), match);
        for (ExpectedCompletion ahead : match.skipped()) {
            judged = match.overtakes(ahead) ? judged : judged.violating(match.missing(ahead));
        }
        if (!expected.statuses().contains(status)) {
            // Of one that was overdue, it is not certain what should have come.
            return List.of(match.position() < 0 ? judged : wrongStatus(judged, match));
        }
        judged = StrayCompletion.expected(Flush.firstQueue(judged, match), status);
        for (Rule rule : expected.presence() == ExpectedCompletion.Presence.OWED ? expected.rules() : List.<Rule>of()) {
            judged = judged.keeping(rule);
        }
        if (match.isStale()) {
            judged = Reset.unpolledCompletions(judged, true, rule -> match.violation(rule, () -> "no completion"));
        }
        judged = new CompletionFields(match).check(judged);
        return status != WcStatus.SUCCESS
                        && match.qp().is(Control.Flag.PEER_UNSEEN)
                        && !match.isStale()
                        && match.position() >= 0
                ? UnseenPeer.afterError(judged, match)
                : List.of(judged);
    }

    /** A completion from before a reset is gone. A flush may never have been made, so it shows no choice. */
    static DeviceState passOverStale(DeviceState state, WorkQueue<?> queue, int count) {
        for (ExpectedCompletion gone : queue.expected().subList(0, count)) {
            if (gone.presence() == ExpectedCompletion.Presence.OWED && !gone.isFlush()) {
                return Reset.unpolledCompletions(state, false, rule -> Violation.of(rule, gone::describe));
            }
        }
        return state;
    }

    /** {@code completion.own-cq}: it comes on the CQ of its queue, with its QP's number. */
    private static DeviceState ownCq(DeviceState state, Match match) {
        Cq own = Objects.requireNonNull(match.qp().cq(match.side()));
        int qpNum = match.qp().handle().qpNum();
        return state.check(
                RuleId.COMPLETION_OWN_CQ,
                own.equals(match.polled().cq()) && qpNum == match.completion().qpNum(),
                rule -> match.violation(
                        rule,
                        () -> "wr_id="
                                + Long.toUnsignedString(match.completion().wrId()) + " on " + state.label(own)
                                + " with qp_num=" + qpNum
                                + (qpNum == match.completion().qpNum()
                                        ? ""
                                        : ", not " + match.completion().qpNum())));
    }

    /** {@code completion.in-order}: a queue's requests complete in the order of their posts. */
    private static DeviceState inOrder(DeviceState state, Match match) {
        return match.involvesFlush() ? state : match.checkOrder(state, RuleId.COMPLETION_IN_ORDER);
    }

    static Rule inOrder(DeviceState state) {
        return state.rule(RuleId.COMPLETION_IN_ORDER);
    }

    /** One error in place of another changes nothing that follows. A success in place of an error, or the reverse, does. */
    private static DeviceState wrongStatus(DeviceState state, Match match) {
        ExpectedCompletion expected = match.expected();
        WcStatus status = match.completion().status();
        if (status == WcStatus.SUCCESS
                && expected.presence() == ExpectedCompletion.Presence.OPTIONAL
                && Boolean.FALSE.equals(expected.signaled())) {
            return state.violating(match.violation(
                    Completer.unsignaled(state),
                    () -> StrayCompletion.none(match.completion(), "is unsignaled and succeeds")));
        }
        Rule own = ErrorState.ownStatus(state);
        Rule rule = expected.isSilent()
                ? Completer.unsignaled(state)
                : status == WcStatus.WR_FLUSH_ERR && expected.rules().contains(own)
                        ? own
                        : expected.rules().get(0);
        DeviceState judged = state.violating(match.violation(
                        rule,
                        () -> expected.isSilent()
                                ? StrayCompletion.none(match.completion(), "is unsignaled and succeeds")
                                : expected.describe())
                .agreeing(agreement(match)));
        boolean failsEitherWay = status != WcStatus.SUCCESS
                && !expected.isSilent()
                && !expected.statuses().contains(WcStatus.SUCCESS);
        return failsEitherWay || expected.isFlush()
                ? judged
                : UnseenPeer.separate(judged, "it is not known whether a request was carried out");
    }

    /** One local error is nearer to another than to a flush, or to retries that ran out. */
    private static int agreement(Match match) {
        if (!match.skipped().isEmpty() || match.expected().isSilent()) {
            return 0;
        }
        return isLocalError(match.completion().status())
                        && match.expected().statuses().stream().anyMatch(CompletionRules::isLocalError)
                ? 2
                : 1;
    }

    private static boolean isLocalError(WcStatus status) {
        return status.name().startsWith("LOC_");
    }

    /** Those that it skips become overdue. */
    private static DeviceState taken(DeviceState state, Match match) {
        WorkQueue<?> queue = match.queue();
        if (match.position() < 0) {
            List<ExpectedCompletion> others = new ArrayList<>(queue.overdue());
            others.remove(match.expected());
            return state.with(match.qp().with(match.side(), queue.withOverdue(others)));
        }
        List<ExpectedCompletion> skipped = match.skipped();
        WorkQueue<?> left = queue.polled(match.position() + (match.expected().isUnknown() ? 0 : 1));
        DeviceState taken = state.with(match.qp()
                .with(match.side(), skipped.isEmpty() ? left : left.withOverdue(Seq.concat(queue.overdue(), skipped))));
        return passOverStale(taken, queue, Math.min(match.position(), queue.stale()));
    }
}
