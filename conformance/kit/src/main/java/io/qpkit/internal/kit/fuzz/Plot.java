package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.rules.Amount;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Limit;

/** Turns actions into steps. */
final class Plot {
    private final DeviceInfo device;
    private final Cast cast;
    private final Traffic traffic;
    private final Transitions transitions;
    private final NearMisses nearMisses;

    Plot(RuleBook rules, DeviceInfo device, Cast cast, Steering steering) {
        this.device = device;
        this.cast = cast;
        this.traffic = new Traffic(device, cast, new Requests(device, cast));
        this.transitions = new Transitions(device, cast, traffic);
        this.nearMisses = new NearMisses(rules, device, cast, steering);
    }

    void act(Action action, Dice dice) {
        Role role = dice.among(cast.roles());
        switch (action) {
            case TRANSFER -> traffic.transfer(role, dice);
            case SEND -> traffic.send(role, dice);
            case RECEIVE -> traffic.receive(role, dice);
            case BURST -> traffic.burst(role, dice);
            case FAULT -> traffic.fault(role, dice);
            case MALFORMED_POST -> traffic.malformed(role, dice);
            case POLL -> cast.add(role.pollSends(), role.pollReceives());
            case LOOK ->
                cast.add(dice.of(
                        role.step(Verb.QUERY),
                        role.step(Verb.QUERY),
                        Step.of(Verb.EVENTS),
                        Step.of(Verb.EVENTS),
                        Step.of(Verb.SETTLE),
                        Step.of(Verb.CHECK_MEMORY),
                        Step.of(Verb.WAIT).with(Keys.MS, 10)));
            case GO -> {
                if (!role.used) {
                    cast.connect(role, dice);
                }
                transitions.go(role, dice);
            }
            case ADJUST -> transitions.adjust(role, dice);
            case NEAR_MISS -> nearMisses.aimAt(role, dice);
            case RECONNECT -> cast.connect(role, dice);
            case REPLACE -> cast.replace(role, dice);
            case NOTIFY -> notification(role, dice);
            case SHARED_QUEUE -> sharedQueue(dice);
            case MULTICAST -> traffic.multicast(role, dice);
            case REGION -> traffic.fastRegion(role, dice);
            case MIGRATE -> transitions.migrate(role, dice);
            case MISMATCH -> new Mismatches(device, cast, traffic.shapes()).act(dice);
            case OBJECT -> new Lifetimes(device, cast).act(role, dice);
        }
    }

    /** Arms a CQ, perhaps twice, and mostly gives it a completion. */
    private void notification(Role role, Dice dice) {
        traffic.ready(role, dice, 3);
        boolean sends = dice.oneIn(4);
        Step arm = Step.of(Verb.NOTIFY, (sends ? role.pollSends() : role.pollReceives()).subject());
        for (int left = 1 + dice.below(2); left > 0; left--) {
            cast.add(dice.maybe(2, arm, Keys.SOLICITED_ONLY, true));
        }
        if (!dice.oneIn(4)) {
            traffic.transfer(sends ? role : role.peer, dice);
            cast.add(Step.of(Verb.EVENTS));
        }
    }

    private void sharedQueue(Dice dice) {
        Role user = cast.roles().stream()
                .filter(role -> role.creation.has(Keys.SRQ))
                .findFirst()
                .orElse(null);
        if (user == null) {
            return;
        }
        Step modify = Step.of(Verb.MODIFY_SRQ, Cast.SRQ);
        int limit = 1 + dice.below(3);
        switch (dice.below(device.has(Feature.SRQ_RESIZE) ? 4 : 3)) {
            case 0, 1 -> {
                cast.add(user.receive().with(Keys.COUNT, Size.of(limit)), modify.with(Keys.SRQ_LIMIT, Size.of(limit)));
                traffic.send(user.peer, dice);
            }
            case 2 ->
                cast.add(
                        Step.of(Verb.QUERY, Cast.SRQ),
                        modify.with(Keys.SRQ_LIMIT, new Size(Size.Base.MAX_WR, dice.of(-1, 0, 1000))));
            default ->
                cast.add(modify.with(
                        Keys.MAX_WR,
                        dice.of(
                                Amount.of(2),
                                Amount.of(8),
                                Amount.of(32),
                                Amount.of(Limit.MAX_SRQ_WR).plus(1))));
        }
        cast.add(Step.of(Verb.QUERY, Cast.SRQ));
    }
}
