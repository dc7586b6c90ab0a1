package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Observation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has been observed, newest first. It only serves to name the rule that a stray completion breaks. */
final class History {
    static final History EMPTY = new History(null, null, false);

    private final @Nullable Observation newest;
    private final @Nullable History older;
    private final boolean hasTraffic;

    private History(@Nullable Observation newest, @Nullable History older, boolean hasTraffic) {
        this.newest = newest;
        this.older = older;
        this.hasTraffic = hasTraffic;
    }

    History and(Observation observation) {
        return new History(observation, this, hasTraffic || observation instanceof Observation.SendsPosted);
    }

    /** Whether any send has been posted. */
    boolean hasTraffic() {
        return hasTraffic;
    }

    List<Observation> newestFirst() {
        List<Observation> observations = new ArrayList<>();
        for (History at = this; at != null && at.newest != null; at = at.older) {
            observations.add(at.newest);
        }
        return observations;
    }
}
