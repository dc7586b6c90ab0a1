package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.rules.Fault;
import io.qpkit.internal.rules.FaultRule;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.Message;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Send;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The moves of one send that is next in its queue: it meets a fault of its own, or travels to the responder. */
final class Requester {
    private final Context context;
    private final QueuePair qp;
    private final int position;
    private final Send send;
    private final Request request;
    private final Move.Urgency urgency;

    Requester(Context context, QueuePair qp, int position) {
        this.context = context;
        this.qp = qp;
        this.position = position;
        this.send = qp.sends().get(position);
        this.request = send.request();
        // Without answers a requester may get no credit for further requests.
        this.urgency = send.is(Send.Mark.STALLED) || (position > 0 && LostAnswers.holdUp(qp))
                ? Move.Urgency.OPTIONAL
                : send.wasRetried() ? Move.Urgency.TIMED : Move.Urgency.PROMPT;
    }

    /** The send has been carried out, and its QP goes on waiting for the answer. */
    List<Move> awaitLostAnswer(DeviceState world) {
        return unanswered(world, Fault.NO_ANSWER);
    }

    List<Move> moves(DeviceState world) {
        if (send.is(Send.Mark.OUT_OF_TRIES)) {
            return unanswered(world, Fault.NO_ANSWER);
        }
        List<Move> moves = new ArrayList<>();
        List<DeviceState> sound = List.of(world);
        FaultRule unwritable = null;
        for (Fault found : LocalFaults.of(context, world, qp, request)) {
            FaultRule fault = context.laws().fault(found, qp.type()).orElse(null);
            if (fault == null) {
                return List.of(
                        new Move(world.beyondTheRules("no rule covers fault " + found + " on " + qp.type()), urgency));
            }
            moves.addAll(Move.all(meet(world, fault), urgency));
            if (found == Fault.SEND_LKEY && request.fetches()) {
                unwritable = fault;
            } else {
                sound = FaultOutcomes.ignoring(fault, sound);
            }
        }
        for (DeviceState each : sound) {
            if (request.isLocal()) {
                moves.add(new Move(carryOutLocally(each), urgency));
            } else {
                moves.addAll(transmit(each, unwritable));
            }
        }
        return moves;
    }

    private List<DeviceState> meet(DeviceState world, FaultRule fault) {
        // The fault may lie past the first packet, or show only with an atomic's answer.
        DeviceState partial = StateChanges.cutShort(context, world, message(world))
                .forgetting(fault.fault() == Fault.ATOMIC_BUFFER ? request.remoteSpans() : List.of());
        List<DeviceState> failed = FaultOutcomes.failSend(fault, partial, qp.index(), position, Send.Cause.LOCAL, null);
        return Seq.concat(
                failed,
                Seq.map(
                        FaultOutcomes.notes(fault, FaultRule.Effect.WAITS),
                        note -> marked(world.noting(note), Send.Mark.STALLED)));
    }

    private DeviceState carryOutLocally(DeviceState world) {
        RuleId law = request.opcode() == WrOpcode.REG_MR ? RuleId.MR_REGISTER : RuleId.MR_INVALIDATE;
        return decided(
                Execution.carryOutLocally(context, world, request.wr()),
                Send.Result.success(List.of(context.rule(law))));
    }

    /** {@code unwritable} is the fault that a read's answer will meet in the read's own buffer. */
    private List<Move> transmit(DeviceState world, @Nullable FaultRule unwritable) {
        Message message = message(world);
        List<Move> moves = new ArrayList<>();
        if (qp.type() != QpType.RC && position == 0) {
            // An unreliable send may complete while its message is still on the way.
            DeviceState sent = advanced(world, message)
                    .changeLink(qp.index(), link -> link.withWire(Seq.append(link.wire(), message)));
            moves.addAll(Move.all(
                    Completer.complete(context, decided(sent, Send.Result.success(List.of())), qp.index()), urgency));
        }
        if (!qp.link().wire().isEmpty()) {
            return moves;
        }
        List<Arrival> arrivals = Responder.arrive(context, world, message);
        for (Arrival arrival : arrivals) {
            if (arrival.world().qp(qp.index()).sends().size() != qp.sends().size()) {
                // A QP that is its own responder has flushed the request with the rest.
                moves.add(new Move(arrival.world().beyondTheRules("a QP meets a fault as its own responder"), urgency));
            } else if (arrival instanceof Arrival.Answered answered) {
                DeviceState after = advanced(answered.world(), message);
                moves.addAll(Move.all(
                        unwritable != null && answered.result().state() == null
                                ? FaultOutcomes.failSend(
                                        unwritable, after, qp.index(), position, Send.Cause.IN_FLIGHT, null)
                                : List.of(decided(after, answered.result())),
                        urgency));
            } else if (arrival instanceof Arrival.AnswerLost lost) {
                DeviceState carriedOut = decided(advanced(lost.world(), message), Send.Result.success(List.of()));
                moves.add(new Move(marked(carriedOut, Send.Mark.ANSWER_LOST), urgency));
            } else if (arrival instanceof Arrival.Unanswered unanswered) {
                moves.addAll(unanswered(unanswered.world(), unanswered.fault()));
            } else if (arrival instanceof Arrival.NotReady notReady) {
                moves.addAll(notReady(notReady.world(), notReady.minRnrTimer()));
            } else {
                moves.add(new Move(arrival.world(), urgency));
            }
        }
        return mayWaitForEver(arrivals) ? Seq.map(moves, move -> new Move(move.world(), Move.Urgency.OPTIONAL)) : moves;
    }

    /** A responder that looks for a receive first never gets to a write's other faults. */
    private boolean mayWaitForEver(List<Arrival> arrivals) {
        return send.is(Send.Mark.NOT_READY)
                && qp.attr(QpField.RNR_RETRY) == Timers.FOR_EVER
                && arrivals.stream().anyMatch(Arrival.NotReady.class::isInstance);
    }

    private List<Move> notReady(DeviceState world, int minRnrTimer) {
        int retries = qp.attr(QpField.RNR_RETRY);
        if (!send.is(Send.Mark.NOT_READY) && retries != 0) {
            return List.of(new Move(marked(world, Send.Mark.NOT_READY), urgency));
        }
        if (retries == Timers.FOR_EVER) {
            return List.of();
        }
        ExpectedCompletion.NotBefore earliest = new ExpectedCompletion.NotBefore(
                RuleId.RC_RNR_NOT_EARLY, request.postedAtNs() + retries * Timers.rnrPeriodNs(minRnrTimer));
        return Move.all(exhausted(world, Fault.NO_RECEIVE, retries == 0 ? null : earliest), urgency);
    }

    private List<Move> unanswered(DeviceState world, Fault fault) {
        if (!send.is(Send.Mark.UNANSWERED)) {
            return Move.all(afterFirstTry(marked(world, Send.Mark.UNANSWERED), fault), urgency);
        }
        if (send.is(Send.Mark.ENDLESS)) {
            return List.of();
        }
        int timeout = qp.attr(QpField.TIMEOUT);
        int retries = qp.attr(QpField.RETRY_CNT);
        // A sequence NAK uses up a retry without the timer.
        boolean timed = fault == Fault.NO_ANSWER && timeout != 0 && retries != 0;
        List<DeviceState> failed = exhausted(
                world,
                fault,
                timed
                        ? new ExpectedCompletion.NotBefore(
                                RuleId.RC_RETRY_NOT_EARLY, request.postedAtNs() + retries * Timers.ackPeriodNs(timeout))
                        : null);
        DeviceState endless = marked(world, Send.Mark.ENDLESS);
        if (timeout > Timers.LONGEST_AWAITED_TIMEOUT || (timeout == 0 && fault == Fault.PSN_AHEAD)) {
            return Move.all(failed, Move.Urgency.OPTIONAL);
        }
        if (timeout == 0) {
            return failOrWait(failed, marked(endless, Send.Mark.STALLED), RuleId.RC_TIMEOUT_ZERO);
        }
        return retries == Timers.FOR_EVER
                ? failOrWait(failed, endless, RuleId.RC_RETRY_COUNT_SEVEN)
                : Move.all(failed, urgency);
    }

    private List<DeviceState> afterFirstTry(DeviceState world, Fault fault) {
        if (fault != Fault.NO_ANSWER
                || qp.attr(QpField.RETRY_CNT) != 0
                || qp.link().mig() != MigState.MIGRATED
                || send.is(Send.Mark.ANSWER_LOST)) {
            return List.of(world);
        }
        return Seq.concat(
                marked(world, Send.Mark.OUT_OF_TRIES)
                        .taking(context.laws().note(RuleId.RC_RETRY_COUNT_ZERO, Outcome.FAILS)),
                world.taking(context.laws().note(RuleId.RC_RETRY_COUNT_ZERO, Outcome.REPEATED)));
    }

    private List<Move> failOrWait(List<DeviceState> failed, DeviceState waiting, RuleId law) {
        List<DeviceState> failing =
                Seq.flatMap(failed, each -> each.taking(context.laws().note(law, Outcome.FAILS)));
        return Move.all(Seq.concat(failing, waiting.taking(context.laws().note(law, Outcome.WAITS))), urgency);
    }

    private List<DeviceState> exhausted(
            DeviceState world, Fault fault, ExpectedCompletion.@Nullable NotBefore earliest) {
        // An armed QP tries its alternate path before it gives up.
        List<DeviceState> worlds = fault != Fault.NO_RECEIVE && qp.link().mig() == MigState.ARMED
                ? Migration.failOver(context, world, qp.index())
                : List.of(world);
        Send.Cause cause = send.is(Send.Mark.ANSWER_LOST) ? Send.Cause.IN_FLIGHT : Send.Cause.REMOTE;
        return context.laws()
                .fault(fault, qp.type())
                .map(rule -> Seq.flatMap(
                        worlds,
                        each -> FaultOutcomes.failSend(
                                rule, each, qp.index(), position, cause, afterAnyFailOver(each, earliest))))
                .orElse(List.of());
    }

    /** Drivers differ in which of the two timeouts the alternate path has, so the shorter counts. */
    private ExpectedCompletion.@Nullable NotBefore afterAnyFailOver(
            DeviceState world, ExpectedCompletion.@Nullable NotBefore onFirstPath) {
        if (onFirstPath == null
                || world.qp(qp.index()).link().mig() == qp.link().mig()) {
            return onFirstPath;
        }
        long periodNs = Timers.ackPeriodNs(Math.min(qp.attr(QpField.TIMEOUT), qp.attr(QpField.ALT_TIMEOUT)));
        return new ExpectedCompletion.NotBefore(
                RuleId.MIGRATION_FAIL_OVER_RETRIES, onFirstPath.timeNs() + qp.attr(QpField.RETRY_CNT) * periodNs);
    }

    private Message message(DeviceState world) {
        return InFlight.message(context, world, qp, send, qp.link().sendPsn());
    }

    private DeviceState advanced(DeviceState world, Message message) {
        return world.changeLink(qp.index(), link -> link.withSendPsn(message.psn() + message.packets()));
    }

    private DeviceState decided(DeviceState world, Send.Result result) {
        return world.change(qp.index(), own -> own.withSend(position, entry -> entry.with(result)));
    }

    private DeviceState marked(DeviceState world, Send.Mark mark) {
        return world.change(qp.index(), own -> own.withSend(position, entry -> entry.with(mark)));
    }
}
