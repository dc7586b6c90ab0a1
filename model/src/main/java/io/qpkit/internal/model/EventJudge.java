package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.model.internal.state.Control;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.transport.Completions;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.verbs.AsyncEvent;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.EventType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Whether each async event and notification has a cause, and whether those that are owed have come. */
record EventJudge(Context context, Labels labels) {
    static Ruling arm(DeviceState world, Observation.CqArmed armed) {
        Cq cq = armed.cq();
        Shared.CqState before = world.shared().cqs().get(cq);
        if (Completions.isOverrun(world, cq)) {
            return Ruling.of(world);
        }
        List<DeviceState> worlds = new ArrayList<>();
        worlds.add(world.with(world.shared()
                .with(cq, armed.solicitedOnly() ? Shared.CqState.ARMED_SOLICITED : Shared.CqState.ARMED)));
        // Software keeps the wider of two requests, and hardware may keep the later.
        if (before == Shared.CqState.ARMED) {
            worlds.add(world);
        }
        // Hardware counts a completion that nobody has polled as a new one.
        if (!Completions.dueOn(world, cq).isEmpty()) {
            worlds.add(world.with(world.shared().with(cq, null))
                    .raising(ExpectedEvent.notification(cq, RuleId.CQ_NOTIFY_NEXT)));
        }
        return new Ruling.Holds(worlds);
    }

    Ruling judge(DeviceState world, Observation.EventsPolled polled) {
        Ruling ruling = Ruling.of(world);
        for (AsyncEvent event : polled.events()) {
            ruling = ruling.then(each -> take(
                    each,
                    due -> due.element().equals(event.element()) && due.types().contains(event.type()),
                    () -> uncaused(each, event)));
        }
        for (Cq cq : polled.notified()) {
            ruling = ruling.then(each -> take(
                    each,
                    due -> due.element().equals(cq) && due.isNotification(),
                    () -> Completions.isOverrun(each, cq)
                            ? Ruling.of(each)
                            : new Ruling.Objection(
                                    context.rule(RuleId.CQ_NOTIFY_ARMED), "no notification of " + labels.of(cq))));
        }
        return polled.waitedOut() ? ruling.then(this::noneOwed) : ruling;
    }

    private Ruling take(DeviceState world, Predicate<ExpectedEvent> fits, Supplier<Ruling> otherwise) {
        List<DeviceState> worlds = world.shared().events().keySet().stream()
                .filter(fits)
                .map(due -> raised(world.with(world.shared().taking(due)), due))
                .toList();
        return worlds.isEmpty() ? otherwise.get() : new Ruling.Holds(worlds);
    }

    private DeviceState raised(DeviceState world, ExpectedEvent due) {
        RuleIndex laws = context.laws();
        DeviceState noted = world.noting(laws.note(due.law(), Outcome.RAISED).orElse(laws.kept(due.law())))
                .noting(laws.kept(due.isNotification() ? RuleId.CQ_NOTIFY_ARMED : RuleId.EVENT_HAS_CAUSE));
        return due.law() == RuleId.SRQ_LAST_WQE ? noted.noting(laws.kept(RuleId.SRQ_LAST_WQE_ONCE)) : noted;
    }

    private Ruling uncaused(DeviceState world, AsyncEvent event) {
        EventType type = event.type();
        if (type == EventType.CQ_ERR && event.element() instanceof Cq cq && Completions.isOverrun(world, cq)) {
            return Ruling.of(world);
        }
        RuleId law = type == EventType.SRQ_LIMIT_REACHED ? RuleId.SRQ_LIMIT : RuleId.EVENT_HAS_CAUSE;
        QueuePair qp = world.live(one -> one.handle().equals(event.element())).orElse(null);
        if (qp != null) {
            if (type == EventType.QP_FATAL
                    && (Completions.isOverrun(world, qp.cq(Side.SEND))
                            || Completions.isOverrun(world, qp.cq(Side.RECV)))) {
                return Ruling.of(world);
            }
            Optional<ExpectedEvent> other = world.shared().events().keySet().stream()
                    .filter(due -> due.element().equals(qp.handle()) && due.law() == RuleId.EVENT_RESPONDER_FAULT)
                    .findFirst();
            if (other.isPresent()
                    && List.of(EventType.QP_ACCESS_ERR, EventType.QP_REQ_ERR).contains(type)) {
                return new Ruling.Objection(
                        context.rule(RuleId.EVENT_RESPONDER_FAULT),
                        other.get().types().get(0) + " of " + labels.of(qp.handle()),
                        1,
                        false);
            }
            if (type == EventType.SQ_DRAINED && qp.control().is(Control.Flag.DRAINING)) {
                law = RuleId.SQD_DRAINS;
            }
            if (type == EventType.QP_LAST_WQE_REACHED && qp.init().srq() != null && qp.hasBeenInErr()) {
                law = RuleId.SRQ_LAST_WQE_ONCE;
                List<DeviceState> repeated = world.taking(context.laws().note(law, Outcome.REPEATED));
                if (!repeated.isEmpty()) {
                    return new Ruling.Holds(repeated);
                }
            }
        }
        return new Ruling.Objection(context.rule(law), "no " + type + " of " + labels.of(event.element()));
    }

    private Ruling noneOwed(DeviceState world) {
        DeviceState left = world;
        for (ExpectedEvent due : world.shared().events().keySet()) {
            if (!due.optional()) {
                Optional<RuleHit> missing = context.laws().note(due.law(), Outcome.MISSING);
                if (missing.isEmpty()) {
                    return new Ruling.Objection(
                            context.rule(due.law()),
                            (due.isNotification()
                                            ? "a notification"
                                            : due.types().get(0)) + " of " + labels.of(due.element()));
                }
                left = left.noting(missing.get()).with(excused(left.shared(), due));
            }
        }
        return Ruling.of(left);
    }

    /** A CQ that did not take a failed completion for a solicited one is still armed. */
    private static Shared excused(Shared shared, ExpectedEvent due) {
        Shared without = shared.forgetting(due);
        return due.element() instanceof Cq cq
                        && due.isNotification()
                        && !shared.cqs().containsKey(cq)
                ? without.with(cq, Shared.CqState.ARMED_SOLICITED)
                : without.raising(due.asOptional());
    }
}
