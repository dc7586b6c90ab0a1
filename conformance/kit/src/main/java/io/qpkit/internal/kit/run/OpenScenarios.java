package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.model.graph.StateGraph;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.internal.profile.Departure;
import io.qpkit.verbs.Handle;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The scenarios that are open side by side on one device. They share no object, and each has a model of its own. */
public final class OpenScenarios {
    /** No step can be run again with more time, so a short wait is longer than a case's. */
    private static final int SETTLE_FACTOR = 5;

    private final RuleIndex rules;
    private final StateGraph graph;
    private final OpenDevice device;
    private final RunSettings settings;
    private final List<Departure> profile;
    private final List<Culprits.End> ends;
    private final @Nullable Consumer<TraceLine> listener;
    private final Map<String, BufferPool> pools = new HashMap<>();
    private final Map<OpenScenario, OwnEvents> open = new LinkedHashMap<>();
    private volatile @Nullable OpenScenario latest;
    private volatile @Nullable Finding failure;
    private volatile boolean abandoned;
    private boolean spoilt;

    OpenScenarios(
            RuleIndex rules,
            StateGraph graph,
            OpenDevice device,
            RunSettings settings,
            List<Departure> profile,
            List<Culprits.End> ends,
            @Nullable Consumer<TraceLine> listener) {
        this.rules = rules;
        this.graph = graph;
        this.device = device;
        this.settings = settings;
        this.profile = profile;
        this.ends = ends;
        this.listener = listener;
    }

    /**
     * Takes no step. The case's steps only say which QPs are peers and which objects go to the peer device. A case gets the
     * memory of the last one with its id, which must have been closed.
     *
     * @param bytes of all its regions, in whole pages
     */
    public OpenScenario open(Case subject, int bytes) {
        OpenDevice used = device.forScenario(subject.scenario(), settings);
        OwnEvents view = new OwnEvents(used.device(), this::owner);
        Timeouts given = settings.timeouts();
        Transcript transcript = new Transcript(subject, listener);
        ScenarioRun run = new ScenarioRun(
                subject.scenario(),
                rules,
                graph,
                new OpenDevice(
                        view,
                        used.info(),
                        pools.computeIfAbsent(subject.id(), id -> new BufferPool(bytes)),
                        used.remote()),
                given.withSettle(given.settle().multipliedBy(SETTLE_FACTOR)),
                transcript,
                new Findings(subject.id(), profile),
                step -> {});
        OpenScenario scenario = new OpenScenario(this, subject.id(), run, transcript, ends);
        open.put(scenario, view);
        return scenario;
    }

    /** Whether the device is in no known state, so that no scenario may take another step. */
    public boolean isSpoilt() {
        return spoilt || hasFailed();
    }

    /** Whether a call has got no answer, which {@link Runner#drive} will report. */
    public boolean hasFailed() {
        return failure != null;
    }

    /** To be called before and after a scenario's calls. A thread that was given up for stuck gets no further. */
    void enter(OpenScenario scenario) {
        if (abandoned) {
            throw new CancellationException("the call was abandoned");
        }
        latest = scenario;
    }

    void closed(OpenScenario scenario, boolean tornDown) {
        open.remove(scenario);
        spoilt |= !tornDown;
    }

    void unanswered(Finding finding) {
        failure = finding;
    }

    /** The call that got no answer, if one did not. */
    Optional<Finding> failure() {
        return Optional.ofNullable(failure);
    }

    /** The calls of the scenario that made the last one. */
    Transcript latest() {
        OpenScenario scenario = latest;
        return scenario == null
                ? new Transcript(new Case("", new Scenario("", Set.of(), List.of(), List.of())), null)
                : scenario.transcript();
    }

    /** For the watchdog's thread. */
    boolean abandonIfStuck(Duration limit) {
        OpenScenario scenario = latest;
        Optional<Finding> stuck = scenario == null ? Optional.empty() : scenario.stuck(limit);
        if (stuck.isPresent()) {
            abandoned = true;
            latest().abandon();
            failure = stuck.get();
        }
        return stuck.isPresent();
    }

    private Optional<OwnEvents> owner(Handle handle) {
        return open.entrySet().stream()
                .filter(each -> each.getKey().holds(handle))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
