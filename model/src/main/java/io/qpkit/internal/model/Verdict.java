package io.qpkit.internal.model;

import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.internal.profile.Situation;
import io.qpkit.model.internal.search.StateSet;
import io.qpkit.model.internal.state.RuleHits;
import io.qpkit.model.internal.state.Timers;
import io.qpkit.verbs.Qp;
import java.util.ArrayList;
import java.util.List;

/** What the model makes of one observation. Judging goes on from {@link #next}, whether or not a rule was broken. */
public final class Verdict {
    /**
     * QPs that the model can no longer follow.
     *
     * @param qps none if the device as a whole is meant
     * @param partly each is still judged by itself, as if its peer were on another host
     */
    public record Dropout(List<Qp> qps, String why, boolean partly) {}

    /** A group of QPs that the observation concerns, before and after it. */
    record Change(StateSet before, StateSet after, Situation situation) {}

    private final Model next;
    private final List<RuleHit> hits;
    private final List<Violation> violations;
    private final List<Violation> departures;
    private final List<Dropout> dropouts;
    private final List<Change> changes;

    Verdict(
            Model next,
            List<RuleHit> hits,
            List<Violation> violations,
            List<Violation> departures,
            List<Dropout> dropouts,
            List<Change> changes) {
        this.next = next;
        this.hits = hits;
        this.violations = violations;
        this.departures = departures;
        this.dropouts = dropouts;
        this.changes = changes;
    }

    public Model next() {
        return next;
    }

    /** The rules that the observation has shown to apply, for the first time in their group of QPs. */
    public List<RuleHit> hits() {
        return hits;
    }

    /** The rules that it broke outright. */
    public List<Violation> violations() {
        return violations;
    }

    /** Those of the hits that depart from a {@code should} rule. */
    public List<Violation> departures() {
        return departures;
    }

    public List<Dropout> dropouts() {
        return dropouts;
    }

    /** Departures that are not yet certain, and will be if the QPs concerned come to rest as near to the rules as they can. */
    public List<Violation> likelyDepartures() {
        List<Violation> likely = new ArrayList<>();
        for (Change change : changes) {
            StateSet states = change.after();
            if (!states.isCertain() && states.resting().get(0).departures() > 0) {
                RuleHits hits = states.likely().get(0).hits();
                likely.addAll(hits.assumedBeyond(states.hits()));
                hits.beyond(states.hits(), next.rules()).stream()
                        .filter(RuleHit::isDeparture)
                        .forEach(hit -> likely.add(Violation.departure(hit, change.situation())));
            }
        }
        return likely;
    }

    /** Whether the QPs concerned could be in one state only, and stayed in it. */
    public boolean wasCertain() {
        return changes.stream().allMatch(change -> change.before().isCertain());
    }

    /** The longest that their retries could take to run out. */
    public long longestRetriesNs() {
        return changes.stream()
                .flatMap(change -> change.before().states().stream())
                .mapToLong(Timers::longestRetriesNs)
                .max()
                .orElse(0);
    }
}
