package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.rules.Fault;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Side;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WcFlag;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Completes the oldest send once it is decided, and moves its QP on if it failed. */
final class Completer {
    private Completer() {}

    static List<DeviceState> complete(Context context, DeviceState world, int index) {
        QueuePair qp = world.qp(index);
        Send send = qp.sends().get(0);
        Send.Result result = Objects.requireNonNull(send.result());
        return result.state() == null ? succeed(context, world, qp, send, result) : fail(context, world, qp, result);
    }

    /** A local fault stops the QP before the sends ahead of it have completed. */
    static List<DeviceState> failEarly(Context context, DeviceState world, QueuePair qp) {
        for (int position = 1; position < qp.sends().size(); position++) {
            Send.Result result = qp.sends().get(position).result();
            if (result != null && result.state() != null && result.cause() == Send.Cause.LOCAL) {
                DeviceState flushed = StateChanges.flushSends(
                        context, world.forgetting(InFlight.awaitedAnswers(qp)), qp.index(), position);
                return Seq.flatMap(
                        flushed.taking(context.laws().note(RuleId.FLUSH_FAULT_EARLIER_SENDS, Outcome.FLUSHED)),
                        each -> stop(context, each, qp.index(), result));
            }
        }
        return List.of();
    }

    /** The oldest send runs out of retries although its responder got it, or would have. */
    static List<DeviceState> giveUp(Context context, DeviceState world, QueuePair qp) {
        Send send = qp.sends().get(0);
        boolean sent =
                send.result() != null ? send.result().cause() != Send.Cause.LOCAL : InFlight.nextSend(context, qp) == 0;
        if (!sent || send.request().isLocal() || !(send.is(Send.Mark.ACK_IN_DOUBT) || Timers.mayExpireSpuriously(qp))) {
            return List.of();
        }
        // Where nobody answers at all, the timer's own rules decide.
        if (send.result() == null
                && InFlight.foremost(context, world, qp)
                        .flatMap(message -> InFlight.responder(context, world, message))
                        .isEmpty()) {
            return List.of();
        }
        if (send.fails() && send.is(Send.Mark.UNANSWERED)) {
            return List.of();
        }
        DeviceState cut = StateChanges.cutOutbound(context, world, qp.index());
        return context.laws()
                .fault(Fault.NO_ANSWER, qp.type())
                .map(fault -> Seq.flatMap(
                        FaultOutcomes.failSend(fault, cut, qp.index(), 0, Send.Cause.REMOTE, null),
                        each -> complete(context, each, qp.index())))
                .orElse(List.of());
    }

    private static List<DeviceState> succeed(
            Context context, DeviceState world, QueuePair qp, Send send, Send.Result result) {
        Request request = send.request();
        DeviceState done = world.with(qp.withSends(Seq.drop(qp.sends(), 1)))
                .forgetting(send.is(Send.Mark.OVERTAKEN) ? request.localSpans() : List.of());
        if (qp.signals(request)) {
            ExpectedCompletion.Detail detail = new ExpectedCompletion.Detail(
                    request.wcOpcode(),
                    request.fetches() && !request.hasOddBuffer() ? request.length() : null,
                    request.hasImmediate() ? WcFlag.WITH_IMM : null,
                    0,
                    null,
                    false);
            done = Completions.add(
                    done,
                    qp.index(),
                    Side.SEND,
                    new ExpectedCompletion(
                            request.wr().wrId(),
                            result.statuses(),
                            detail,
                            reasons(context, qp, send, result),
                            1,
                            false,
                            null));
        } else {
            done = done.change(qp.index(), own -> own.withSq(own.sq().yieldingSilently()))
                    .noting(context.laws().kept(RuleId.COMPLETION_UNSIGNALED));
        }
        Optional<QueuePair> peer = qp.type() == QpType.RC && !request.isLocal()
                ? world.numbered(qp.attr(QpField.DEST_QP_NUM))
                : Optional.empty();
        return peer.isPresent() && !send.is(Send.Mark.ACK_IN_DOUBT)
                ? Migration.onPacket(
                        context, done, qp.index(), peer.get().link().mig())
                : List.of(done);
    }

    private static List<Rule> reasons(Context context, QueuePair qp, Send send, Send.Result result) {
        List<Rule> rules = new ArrayList<>(result.rules());
        if (send.is(Send.Mark.RESUMED)) {
            rules.add(context.rule(RuleId.SQD_RESUMES));
            rules.add(context.rule(RuleId.OPS_SEND_HELD));
        }
        if (send.is(Send.Mark.NOT_READY) && qp.attr(QpField.RNR_RETRY) == Timers.FOR_EVER) {
            rules.add(context.rule(RuleId.RC_RNR_WAITS));
        }
        if (qp.control().is(Control.Flag.REUSED)) {
            rules.add(context.rule(RuleId.RESET_REUSABLE));
        }
        rules.add(context.rule(RuleId.OPS_SEND_PROCESSED));
        return rules;
    }

    private static List<DeviceState> fail(Context context, DeviceState world, QueuePair qp, Send.Result result) {
        boolean afterOthers =
                result.cause() == Send.Cause.LOCAL && qp.sends().get(0).is(Send.Mark.FOLLOWS);
        List<DeviceState> worlds = afterOthers
                ? world.taking(context.laws().note(RuleId.FLUSH_FAULT_EARLIER_SENDS, Outcome.FINISHED))
                : List.of(world);
        return Seq.flatMap(worlds, each -> stop(context, each, qp.index(), result));
    }

    /** Completes the oldest send with its fault, and flushes the rest. */
    private static List<DeviceState> stop(Context context, DeviceState world, int index, Send.Result result) {
        Rule rule = result.rules().get(0);
        DeviceState cut = StateChanges.cutOutbound(context, LostAnswers.guardDepth(world, index), index);
        QueuePair qp = cut.qp(index);
        ExpectedCompletion due = new ExpectedCompletion(
                qp.sends().get(0).request().wr().wrId(),
                result.statuses(),
                null,
                List.of(rule, context.rule(RuleId.FLUSH_FAULT_OWN_STATUS)),
                1,
                false,
                result.notBefore());
        DeviceState failed = Completions.add(cut.with(qp.withSends(Seq.drop(qp.sends(), 1))), index, Side.SEND, due);
        DeviceState flushed =
                StateChanges.flushSends(context, failed, index, qp.sends().size() - 1);
        if (result.state() != QpState.SQE) {
            return StateChanges.enterErr(context, flushed, index, rule, true);
        }
        Rule entersSqe = context.rule(RuleId.ERROR_UNRELIABLE_ENTERS_SQE);
        return Seq.concat(
                Seq.map(
                        flushed.taking(RuleHit.of(entersSqe, Outcome.SQE)),
                        each -> StateChanges.stop(context, each, index, QpState.SQE, entersSqe, true)),
                Seq.flatMap(
                        flushed.taking(RuleHit.of(entersSqe, Outcome.ERR)),
                        each -> StateChanges.enterErr(context, each, index, entersSqe, true)));
    }
}
