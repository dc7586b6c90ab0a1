package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.scenario.KeyChoice;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.graph.StateGraph;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.rules.Cell;
import io.qpkit.verbs.Ah;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.Srq;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One scenario on one open device, from its first step to the destruction of what it made. */
final class ScenarioRun {
    private final Scenario scenario;
    private final StateGraph graph;
    private final Transcript transcript;
    private final RunContext rig;
    private final Queues queues;
    private final Addresses addresses;
    private final Buffers buffers;
    private final Modifies modifies;
    private final Posts posts;
    private final Polling watch;
    private final Race race;
    private final Consumer<Step> beforeStep;
    private int stepsTaken;

    ScenarioRun(
            Scenario scenario,
            RuleIndex laws,
            StateGraph graph,
            OpenDevice open,
            Timeouts patience,
            Transcript transcript,
            Consumer<Step> beforeStep) {
        this.beforeStep = beforeStep;
        Registry registry = new Registry();
        this.scenario = scenario;
        this.graph = graph;
        this.transcript = transcript;
        this.rig = new RunContext(
                open.device(),
                open.info(),
                laws.book(),
                new JudgedCalls(laws, open.info(), registry, transcript),
                registry,
                new Placement(open.device(), scenario),
                open.remote());
        this.queues = new Queues(rig, scenario);
        this.addresses = new Addresses(rig);
        this.buffers = new Buffers(rig, open.slab());
        this.modifies = new Modifies(rig, queues, addresses);
        this.posts = new Posts(rig, scenario, queues, modifies, buffers, addresses);
        this.watch = new Polling(rig, buffers, patience, posts::requests);
        this.race = new Race(rig, this::take);
        open.slab().rewind();
        if (open.remote() != null) {
            open.remote().releaseMemory();
        }
    }

    JudgedCalls referee() {
        return rig.referee();
    }

    int stepsTaken() {
        return stepsTaken;
    }

    @Nullable
    Evidence evidence() {
        return rig.referee().evidence(rig.info(), rig.registry());
    }

    Evidence observed() {
        return rig.referee().observed(rig.info(), rig.registry());
    }

    /** Says what stopped the case, if anything did. After a failure the device is in no known state, and is left as it is. */
    @Nullable
    CaseStopped perform() {
        CaseStopped stop = null;
        try {
            steps();
        } catch (CaseStopped stopped) {
            stop = stopped;
        }
        try {
            if (stop == null || stop.failure().isEmpty()) {
                tearDown();
            }
            return stop;
        } catch (CaseStopped stopped) {
            return stopped;
        }
    }

    private void steps() {
        new TreeSet<>(scenario.needs()).forEach(rig::need);
        scenario.qps().forEach(queues::createQp);

        for (Step step : scenario.steps()) {
            transcript.enterStep(++stepsTaken);
            beforeStep.accept(step);
            take(step);
        }
        transcript.enterStep(stepsTaken + 1);
        watch.everything(posts.requests() > 0);
        rig.referee().conclude();
    }

    private void take(Step step) {
        switch (step.verb()) {
            case CREATE_QP -> queues.createQp(step);
            case CREATE_CQ -> queues.createCq(step);
            case CREATE_SRQ -> queues.createSrq(step);
            case CREATE_AH -> addresses.createHandle(step);
            case REG_MR -> buffers.register(step);
            case DESTROY -> queues.destroy(step);
            case BRING -> bring(step);
            case MODIFY -> modifies.modify(step);
            case MODIFY_SRQ -> queues.modifySrq(step);
            case QUERY -> watch.query(rig.registry().get(step.subject(), Handle.class));
            case POST_SEND -> posts.send(step);
            case POST_RECV -> posts.receive(step);
            case POST_SRQ_RECV -> posts.receiveOnSrq(step);
            case ATTACH, DETACH -> addresses.changeGroup(step);
            case NOTIFY -> queues.arm(step);
            case STORE -> buffers.store(step);
            case POLL -> watch.poll(rig.registry().get(step.subject(), Cq.class));
            case EVENTS -> watch.events();
            case CHECK_MEMORY -> watch.memory();
            case RACE -> race.run(step);
            case SETTLE -> watch.settle();
            case WAIT -> watch.pause(Duration.ofMillis(step.get(Keys.MS, 0)));
        }
    }

    /** Each attribute that the step states is set by the first modify of the route that allows it. */
    private void bring(Step step) {
        Endpoint endpoint = queues.endpoint(step.subject());
        QpState to = step.get(Keys.TO, QpState.RTS);
        QpState from = rig.referee().model().likelyState(endpoint.qp());
        AttrMask unset = Modifies.stated(step);
        for (StateGraph.Edge edge : graph.route(endpoint.type(), from, to)
                .orElseThrow(() -> CaseStopped.skip(endpoint.type() + " has no way from " + from + " to " + to))) {
            if (edge.byFault()) {
                posts.send(Step.of(Verb.POST_SEND, endpoint.name()).with(Keys.LKEY, KeyChoice.BAD));
                watch.poll(Objects.requireNonNull(endpoint.init().sendCq()));
            } else {
                Cell cell = rig.rules().transitions().cell(endpoint.type(), edge.from(), edge.to());
                AttrMask mask = cell.minimal()
                        .with(new AttrMask(unset.bits() & cell.optional().bits()));
                unset = unset.without(mask);
                if (!modifies.modify(endpoint, step.with(Keys.TO, edge.to()), mask)) {
                    throw CaseStopped.skip("the device refused " + edge.from() + " -> " + edge.to() + ", as it may");
                }
            }
        }
        // Besides checking, the query tells a driver such as mlx5 of a state that its hardware entered by itself.
        watch.query(endpoint.qp());
        QpState reached = rig.referee().model().likelyState(endpoint.qp());
        if (to == QpState.SQE && reached != to) {
            throw CaseStopped.skip("the device's " + endpoint.type() + " QP is in " + reached + " and not in " + to);
        }
    }

    private void tearDown() {
        addresses.leaveGroups();
        List<Handle> left = new ArrayList<>();
        Stream.of(Qp.class, Srq.class, Ah.class, Mr.class, Cq.class, Pd.class)
                .forEach(kind -> left.addAll(rig.registry().all(kind)));
        for (Handle handle : left) {
            Call call = Call.of("destroy", rig.registry().of(handle));
            JudgedCalls.Answer<String> answer =
                    rig.referee().attempt(call, () -> rig.device().destroy(handle));
            if (answer.refusal() != null) {
                rig.referee().mention(call, String.valueOf(answer.errno()));
                throw rig.referee().failure(rig.rules().rule(RuleId.DESTROY_ACCEPTED.id()), "success");
            }
        }
        watch.discardEvents();
    }
}
