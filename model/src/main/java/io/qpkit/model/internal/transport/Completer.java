package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Note;
import io.qpkit.model.internal.law.Way;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.Due;
import io.qpkit.model.internal.state.QpModel;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.model.internal.state.Seq;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.World;
import io.qpkit.rules.Rule;
import io.qpkit.rules.internal.Fault;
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

    static List<World> complete(Context context, World world, int index) {
        QpModel qp = world.qp(index);
        Send send = qp.sends().get(0);
        Send.Result result = Objects.requireNonNull(send.result());
        return result.state() == null ? succeed(context, world, qp, send, result) : fail(context, world, qp, result);
    }

    /** A local fault stops the QP before the sends ahead of it have completed. */
    static List<World> failEarly(Context context, World world, QpModel qp) {
        for (int position = 1; position < qp.sends().size(); position++) {
            Send.Result result = qp.sends().get(position).result();
            if (result != null && result.state() != null && result.cause() == Send.Cause.LOCAL) {
                World flushed = StateChanges.flushSends(
                        context, world.forgetting(InFlight.awaitedAnswers(qp)), qp.index(), position);
                return Seq.flatMap(
                        flushed.taking(context.laws().note(Law.FLUSH_FAULT_EARLIER_SENDS, Way.FLUSHED)),
                        each -> stop(context, each, qp.index(), result));
            }
        }
        return List.of();
    }

    /** The oldest send runs out of retries although its responder got it, or would have. */
    static List<World> giveUp(Context context, World world, QpModel qp) {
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
        World cut = StateChanges.cutOutbound(context, world, qp.index());
        return context.laws()
                .fault(Fault.NO_ANSWER, qp.type())
                .map(fault -> Seq.flatMap(
                        FaultOutcomes.failSend(fault, cut, qp.index(), 0, Send.Cause.REMOTE, null),
                        each -> complete(context, each, qp.index())))
                .orElse(List.of());
    }

    private static List<World> succeed(Context context, World world, QpModel qp, Send send, Send.Result result) {
        Request request = send.request();
        World done = world.with(qp.withSends(Seq.drop(qp.sends(), 1)))
                .forgetting(send.is(Send.Mark.OVERTAKEN) ? request.localSpans() : List.of());
        if (qp.signals(request)) {
            Due.Detail detail = new Due.Detail(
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
                    new Due(
                            request.wr().wrId(),
                            result.statuses(),
                            detail,
                            reasons(context, qp, send, result),
                            1,
                            false,
                            null));
        } else {
            done = done.change(qp.index(), own -> own.withSq(own.sq().yieldingSilently()))
                    .noting(context.laws().kept(Law.COMPLETION_UNSIGNALED));
        }
        Optional<QpModel> peer = qp.type() == QpType.RC && !request.isLocal()
                ? world.numbered(qp.attr(QpField.DEST_QP_NUM))
                : Optional.empty();
        return peer.isPresent() && !send.is(Send.Mark.ACK_IN_DOUBT)
                ? Migration.onPacket(
                        context, done, qp.index(), peer.get().link().mig())
                : List.of(done);
    }

    private static List<Rule> reasons(Context context, QpModel qp, Send send, Send.Result result) {
        List<Rule> rules = new ArrayList<>(result.rules());
        if (send.is(Send.Mark.RESUMED)) {
            rules.add(context.rule(Law.SQD_RESUMES));
            rules.add(context.rule(Law.OPS_SEND_HELD));
        }
        if (send.is(Send.Mark.NOT_READY) && qp.attr(QpField.RNR_RETRY) == Timers.FOR_EVER) {
            rules.add(context.rule(Law.RC_RNR_WAITS));
        }
        if (qp.control().is(Control.Flag.REUSED)) {
            rules.add(context.rule(Law.RESET_REUSABLE));
        }
        rules.add(context.rule(Law.OPS_SEND_PROCESSED));
        return rules;
    }

    private static List<World> fail(Context context, World world, QpModel qp, Send.Result result) {
        boolean afterOthers =
                result.cause() == Send.Cause.LOCAL && qp.sends().get(0).is(Send.Mark.FOLLOWS);
        List<World> worlds = afterOthers
                ? world.taking(context.laws().note(Law.FLUSH_FAULT_EARLIER_SENDS, Way.FINISHED))
                : List.of(world);
        return Seq.flatMap(worlds, each -> stop(context, each, qp.index(), result));
    }

    /** Completes the oldest send with its fault, and flushes the rest. */
    private static List<World> stop(Context context, World world, int index, Send.Result result) {
        Rule rule = result.rules().get(0);
        World cut = StateChanges.cutOutbound(context, LostAnswers.guardDepth(world, index), index);
        QpModel qp = cut.qp(index);
        Due due = new Due(
                qp.sends().get(0).request().wr().wrId(),
                result.statuses(),
                null,
                List.of(rule, context.rule(Law.FLUSH_FAULT_OWN_STATUS)),
                1,
                false,
                result.notBefore());
        World failed = Completions.add(cut.with(qp.withSends(Seq.drop(qp.sends(), 1))), index, Side.SEND, due);
        World flushed =
                StateChanges.flushSends(context, failed, index, qp.sends().size() - 1);
        if (result.state() != QpState.SQE) {
            return StateChanges.enterErr(context, flushed, index, rule, true);
        }
        Rule entersSqe = context.rule(Law.ERROR_UNRELIABLE_ENTERS_SQE);
        return Seq.concat(
                Seq.map(
                        flushed.taking(Note.of(entersSqe, Way.SQE)),
                        each -> StateChanges.stop(context, each, index, QpState.SQE, entersSqe, true)),
                Seq.flatMap(
                        flushed.taking(Note.of(entersSqe, Way.ERR)),
                        each -> StateChanges.enterErr(context, each, index, entersSqe, true)));
    }
}
