package io.qpkit.model.internal.diagnose;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.WorkQueue;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A polled completion, and the expected one that has its wr_id.
 *
 * @param entry the completion's place in its batch
 * @param position the expected one's place in its queue; -1 if it was overdue
 */
public record Match(
        Observation.Polled polled, int entry, QueuePair qp, Side side, int position, ExpectedCompletion expected) {
    public Completion completion() {
        return polled.completions().get(entry);
    }

    public WorkQueue<?> queue() {
        return qp.queue(side);
    }

    public boolean isStale() {
        return position >= 0 && position < queue().stale();
    }

    /** Those that had to come first. */
    public List<ExpectedCompletion> skipped() {
        return position <= queue().stale()
                ? List.of()
                : queue().expected().subList(queue().stale(), position).stream()
                        .filter(ahead -> ahead.presence() != ExpectedCompletion.Presence.OPTIONAL)
                        .toList();
    }

    /** Whether a skipped completion is only out of order, as far as is known, and not lost. */
    public boolean overtakes(ExpectedCompletion skipped) {
        return skipped.presence() == ExpectedCompletion.Presence.OPEN
                || later(skipped).isPresent();
    }

    private Optional<Completion> later(ExpectedCompletion skipped) {
        return polled.completions().stream()
                .skip(entry + 1L)
                .filter(found -> found.wrId() == skipped.wrId())
                .findFirst();
    }

    /** Whether it or one that it skips is a flush. */
    public boolean involvesFlush() {
        return completion().status() == WcStatus.WR_FLUSH_ERR
                || skipped().stream()
                        .anyMatch(ahead -> later(ahead)
                                .map(found -> found.status() == WcStatus.WR_FLUSH_ERR)
                                .orElse(ahead.isFlush()));
    }

    /** The rule is broken if the completion overtakes another, and kept if others are expected behind it. */
    public DeviceState checkOrder(DeviceState state, RuleId rule) {
        for (ExpectedCompletion ahead : skipped()) {
            if (overtakes(ahead)) {
                return state.violating(skipping(state.rule(rule), ahead));
            }
        }
        return queue().expected().size() > position + 1 ? state.keeping(rule) : state;
    }

    public Violation missing(ExpectedCompletion ahead) {
        Violation violation = skipping(ahead.rules().get(0), ahead);
        return violation.in(violation.situation().asMissing());
    }

    private Violation skipping(Rule rule, ExpectedCompletion ahead) {
        return violation(rule, () -> ahead.describe() + " first")
                .in(qp.situation().withSignaled(ahead.signaled()));
    }

    /** The completion is the right one, and a field is wrong. */
    public Violation wrong(Rule rule, String field) {
        return violation(rule, () -> expected.describe() + " with " + field).agreeing(2);
    }

    public Violation violation(Rule rule, Supplier<String> wording) {
        return Violation.of(rule, wording)
                .at(new ObservedPart.Entry(entry))
                .in(qp.situation().withSignaled(expected.signaled()));
    }
}
