package io.qpkit.internal.kit.suite;

import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Builds a scenario. Every scenario ends with a look at all CQs, events, states and memory, so a script need not. */
final class Script {
    /** Far from the first PSNs, so that a packet from before a reset is out of sequence after it. */
    private static final int PSN_AFTER_RESET = 0x900000;

    private final List<Step> qps;
    private final List<Step> steps = new ArrayList<>();
    private final Set<Feature> needs = EnumSet.noneOf(Feature.class);

    private Script(List<Step> qps) {
        this.qps = qps;
    }

    static Script of(Step... qps) {
        return new Script(List.of(qps));
    }

    static Script pair(QpType type) {
        return of(Steps.qp(Steps.A, type), Steps.peer(type));
    }

    static Script connected(QpType type) {
        return pair(type).connect();
    }

    Script needing(Feature feature) {
        needs.add(feature);
        return this;
    }

    Script then(Step... more) {
        return then(List.of(more));
    }

    Script then(List<Step> more) {
        steps.addAll(more);
        return this;
    }

    Script when(boolean condition, Step... more) {
        return condition ? then(more) : this;
    }

    Script connect() {
        return then(Steps.up(Steps.A), Steps.up(Steps.B));
    }

    Script poll(String... cqs) {
        return each(Verb.POLL, cqs);
    }

    Script pollAll() {
        return poll("a.send", "b.recv", "a.recv", "b.send");
    }

    Script query(String... names) {
        return each(Verb.QUERY, names);
    }

    Script settle() {
        return then(Step.of(Verb.SETTLE));
    }

    Script events() {
        return then(Step.of(Verb.EVENTS));
    }

    Script checkMemory() {
        return then(Step.of(Verb.CHECK_MEMORY));
    }

    /** One message, with its receive, taken to the end. */
    Script transfer(String from, String to) {
        return then(Steps.recv(to), Steps.send(from)).poll(from + ".send", to + ".recv");
    }

    /** Connects two QPs that are in RESET, and moves data both ways. */
    Script reuse() {
        return reconnect().transfer(Steps.A, Steps.B).transfer(Steps.B, Steps.A);
    }

    Script reconnect() {
        return each(
                qp -> Steps.up(qp).with(QpField.SQ_PSN, PSN_AFTER_RESET).with(QpField.RQ_PSN, PSN_AFTER_RESET),
                Steps.A,
                Steps.B);
    }

    /** Resets both QPs, and lets their last packets die out. */
    Script resetBoth() {
        return each(qp -> Steps.modify(qp, QpState.RESET), Steps.A, Steps.B).settle();
    }

    Scenario titled(String title) {
        return new Scenario(title, needs, qps, steps);
    }

    private Script each(Verb verb, String... subjects) {
        return each(subject -> Step.of(verb, subject), subjects);
    }

    private Script each(Function<String, Step> step, String... subjects) {
        return then(Arrays.stream(subjects).map(step).toList());
    }
}
