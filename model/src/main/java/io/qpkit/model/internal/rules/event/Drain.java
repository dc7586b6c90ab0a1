package io.qpkit.model.internal.rules.event;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.rules.Admission;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** SQD: the sends that have started finish, and the others wait for RTS. */
public final class Drain {
    private Drain() {}

    /** Any number of the waiting sends may have started. */
    public static List<DeviceState> start(DeviceState state, int index) {
        QueuePair qp = state.qp(index).with(Control.Flag.DRAINING, true);
        List<Send> sends = qp.sends();
        List<Send> started = Seq.map(sends, send -> send.with(Send.Mark.STARTED));
        int carriedOut =
                (int) sends.stream().takeWhile(send -> send.result() != null).count();
        boolean retrying = carriedOut < sends.size() && sends.get(carriedOut).wasRetried();
        List<DeviceState> states = new ArrayList<>();
        for (int count = carriedOut; count <= sends.size(); count++) {
            DeviceState split =
                    state.with(qp.withSends(Seq.concat(started.subList(0, count), sends.subList(count, sends.size()))));
            states.addAll(retrying ? retryingSend(split, count > carriedOut) : List.of(split));
        }
        return states;
    }

    /** {@code sqd.retrying-send}: a send that is due for a retry has started. */
    private static List<DeviceState> retryingSend(DeviceState state, boolean started) {
        return state.taking(RuleId.SQD_RETRYING_SEND, started ? Outcome.FINISHED : Outcome.WAITS);
    }

    /** {@code sqd.drains}: the QP is draining until its started sends have completed, and says so. */
    public static DeviceState drains(DeviceState state, boolean holds, Function<Rule, Violation> otherwise) {
        return state.check(RuleId.SQD_DRAINS, holds, otherwise);
    }

    /** The end of the drain, if no started send is left. */
    public static Optional<DeviceState> finish(DeviceState state, QueuePair qp) {
        return qp.is(Control.Flag.DRAINING) && qp.sends().stream().noneMatch(send -> send.is(Send.Mark.STARTED))
                ? Optional.of(state.with(qp.with(Control.Flag.DRAINING, false)).raising(drainedEvent(qp)))
                : Optional.empty();
    }

    /** {@code sqd.drained-event}, or {@code sqd.drained-event.unasked} without {@code en_sqd_async_notify}. */
    private static ExpectedEvent drainedEvent(QueuePair qp) {
        return ExpectedEvent.of(
                qp.handle(),
                EventType.SQ_DRAINED,
                qp.attr(QpField.EN_SQD_ASYNC_NOTIFY) != 0
                        ? RuleId.SQD_DRAINED_EVENT
                        : RuleId.SQD_DRAINED_EVENT_UNASKED);
    }

    /** {@code sqd.modify-while-draining} */
    public static void modifyWhileDraining(Admission admission, QueuePair qp, QpState to) {
        if (qp.is(Control.Flag.DRAINING) && to != QpState.ERR) {
            admission.shouldRefuse(RuleId.SQD_MODIFY_WHILE_DRAINING, "the QP is draining");
        }
    }

    /** {@code sqd.resumes}: back in RTS, the held sends run without another post. */
    public static List<DeviceState> resumes(DeviceState state, int index) {
        QueuePair qp = state.qp(index);
        DeviceState resumed = state.with(qp.withSends(Seq.map(
                qp.sends(),
                send -> send.is(Send.Mark.STARTED) ? send.without(Send.Mark.STARTED) : send.with(Send.Mark.RESUMED))));
        List<DeviceState> stillHeld = qp.sends().stream()
                .filter(send -> !send.is(Send.Mark.STARTED))
                .findFirst()
                .map(held -> resumed.assuming(() -> notResumed(state, qp, held)))
                .orElse(List.of());
        return Seq.concat(
                List.of(resumed),
                Seq.map(stillHeld, each -> each.change(index, own -> own.with(Control.Flag.AWAITS_POST, true))));
    }

    public static Violation notResumed(DeviceState state, QueuePair qp, Send held) {
        return Violation.of(
                        resumes(state),
                        () -> "wr_id="
                                + Long.toUnsignedString(held.request().wr().wrId())
                                + " to run, as the QP is back in RTS")
                .in(qp.situation().asMissing());
    }

    /** The rule that a held send keeps by running. */
    public static Rule resumes(DeviceState state) {
        return state.rule(RuleId.SQD_RESUMES);
    }
}
