package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleHits;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.transport.Completions;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.Timers;
import io.qpkit.rules.Level;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** All that is known of one device after some observations. Immutable. */
public final class Model {
    private final Context context;
    private final Labels labels;
    private final History history;
    private final Worlds worlds;
    private final RuleHits established;

    private Model(Context context, Labels labels, History history, Worlds worlds, RuleHits established) {
        this.context = context;
        this.labels = labels;
        this.history = history;
        this.worlds = worlds;
        this.established = established;
    }

    /** A device on which nothing has been created. */
    public static Model of(RuleIndex laws, DeviceInfo device, Labels labels) {
        Context context = new Context(laws, device, Inventory.EMPTY);
        return new Model(
                context,
                labels,
                History.EMPTY,
                Worlds.reachableFrom(context, List.of(DeviceState.EMPTY)),
                RuleHits.NONE);
    }

    @SuppressWarnings("ReferenceEquality")
    public Verdict judge(Observation observation) {
        if (observation instanceof Observation.Raced raced) {
            return Interleavings.judge(this, raced.lanes());
        }
        Context after = context.with(Stocktaking.after(context.inventory(), observation));
        Worlds current = worlds;
        RuleHits known = established;
        List<RuleHit> fresh = new ArrayList<>();
        for (Function<DeviceState, Ruling> part : Parts.of(context, labels, history, observation)) {
            List<DeviceState> survivors = new ArrayList<>();
            List<Map.Entry<DeviceState, Supplier<Ruling.Objection>>> objections = new ArrayList<>();
            for (DeviceState world : candidates(current, observation)) {
                Ruling ruling = part.apply(world);
                if (ruling instanceof Ruling.Holds holds) {
                    survivors.addAll(holds.worlds());
                } else if (ruling instanceof Ruling.Objection objection) {
                    objections.add(Map.entry(world, () -> objection));
                } else if (ruling instanceof Ruling.Unworded unworded) {
                    objections.add(Map.entry(world, unworded.objection()));
                }
            }
            if (survivors.isEmpty()) {
                return violation(
                        current,
                        Seq.map(
                                objections,
                                entry -> Map.entry(
                                        entry.getKey(), entry.getValue().get())));
            }
            if (after == context && current.areExactly(survivors)) {
                continue;
            }
            survivors = Worlds.merged(survivors);
            for (RuleHit note :
                    Worlds.commonNotes(survivors).filter(known, false).list()) {
                known = known.and(note);
                fresh.add(note);
            }
            current = Worlds.reachableFrom(after, without(known, survivors));
            if (current.unknown().isPresent()) {
                return new Verdict.Undecided(current.unknown().get());
            }
        }
        return new Verdict.Accepted(new Model(after, labels, history.and(observation), current, known), fresh);
    }

    /** The notes that hold if the device is as near to the rules as the observations allow. For the end of a run. */
    public List<RuleHit> conclude() {
        List<DeviceState> resting = worlds.resting();
        long fewest = fewestDepartures(resting);
        return Worlds.commonNotes(resting.stream()
                        .filter(world -> world.departures() == fewest)
                        .toList())
                .list();
    }

    /** From how many {@code should} rules the device has departed, at the least, once it has come to rest. */
    public long departures() {
        return established.departures() + fewestDepartures(worlds.resting());
    }

    /** The state that the QP comes to rest in, on the course that is nearest to the rules. */
    public QpState likelyState(Qp qp) {
        return Collections.min(worlds.resting(), Comparator.comparingLong(DeviceState::departures))
                .qp(qp)
                .state();
    }

    /** Whether the device may be in the middle of work that needs no timer. */
    public boolean mayBeBusy() {
        return worlds.settled().size() < worlds.all().size();
    }

    /** Whether the device can be in one state only, and stays in it. */
    public boolean isCertain() {
        return worlds.all().size() == 1;
    }

    /** Whether some legal course puts another completion in the CQ. */
    public boolean mayYield(Cq cq) {
        return worlds.resting().stream()
                .anyMatch(world -> !Completions.isOverrun(world, cq)
                        && Completions.dueOn(world, cq).stream().anyMatch(due -> !due.stale()));
    }

    /** Whether some legal course owes an event or a notification. */
    public boolean mayRaise() {
        return worlds.resting().stream()
                .flatMap(world -> world.shared().events().keySet().stream())
                .anyMatch(
                        event -> !event.optional() && context.rule(event.law()).level() != Level.MAY);
    }

    /** The longest that the retries now under way can take to run out. */
    public long longestRetriesNs() {
        return worlds.all().stream()
                .mapToLong(world -> world.qps().stream()
                        .mapToLong(qp -> Timers.longestRetriesNs(world, qp))
                        .sum())
                .max()
                .orElse(0);
    }

    /** What is known if the calls came in this model's order or in the other's. */
    Model or(Model other) {
        RuleHits common = established.filter(other.established, true);
        List<DeviceState> either = new ArrayList<>();
        for (Model model : List.of(this, other)) {
            List<RuleHit> own = model.established.filter(common, false).list();
            model.worlds
                    .all()
                    .forEach(
                            world -> either.add(own.stream().reduce(world, DeviceState::noting, (some, more) -> more)));
        }
        return new Model(context, labels, history, Worlds.reachableFrom(context, Worlds.merged(either)), common);
    }

    List<RuleHit> notesSince(Model earlier) {
        return established.filter(earlier.established, false).list();
    }

    private static long fewestDepartures(List<DeviceState> worlds) {
        return Collections.min(worlds, Comparator.comparingLong(DeviceState::departures))
                .departures();
    }

    private static List<DeviceState> candidates(Worlds worlds, Observation observation) {
        if (observation instanceof Observation.Settled) {
            return worlds.settled();
        }
        return observation.waitedOut() ? worlds.resting() : worlds.all();
    }

    private static List<DeviceState> without(RuleHits known, List<DeviceState> worlds) {
        return Seq.map(worlds, world -> world.withNotes(world.notes().filter(known, false)));
    }

    private static Verdict violation(Worlds worlds, List<Map.Entry<DeviceState, Ruling.Objection>> objections) {
        Set<DeviceState> resting = new HashSet<>(worlds.resting());
        Comparator<Map.Entry<DeviceState, Ruling.Objection>> aptness =
                Comparator.<Map.Entry<DeviceState, Ruling.Objection>>comparingInt(
                                entry -> -entry.getValue().agreement())
                        .thenComparing(entry -> !resting.contains(entry.getKey()))
                        .thenComparingLong(entry -> entry.getKey().departures());
        Ruling.Objection apt = objections.stream().min(aptness).orElseThrow().getValue();
        return new Verdict.Violated(
                apt.rule(),
                apt.expected(),
                objections.stream().anyMatch(entry -> entry.getValue().mayMend()),
                apt.culprit());
    }
}
