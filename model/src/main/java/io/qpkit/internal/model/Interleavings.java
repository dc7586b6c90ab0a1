package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges calls that ran at the same time. They are legal if they are in some order that keeps each lane's own. */
final class Interleavings {
    private final Model start;
    private final List<List<Observation>> lanes;
    private final Map<List<Integer>, Optional<Model>> reached = new HashMap<>();
    private @Nullable Verdict refusal;
    private int refusalDepth = -1;

    private Interleavings(Model start, List<List<Observation>> lanes) {
        this.start = start;
        this.lanes = lanes;
    }

    static Verdict judge(Model start, List<List<Observation>> lanes) {
        Interleavings orders = new Interleavings(start, lanes);
        Optional<Model> end = orders.after(Seq.map(lanes, List::size));
        return end.isPresent() && !(orders.refusal instanceof Verdict.Undecided)
                ? new Verdict.Accepted(end.get(), end.get().notesSince(start))
                : Objects.requireNonNull(orders.refusal);
    }

    /** All that can hold once each lane has made so many of its calls. */
    private Optional<Model> after(List<Integer> made) {
        int depth = made.stream().mapToInt(Integer::intValue).sum();
        Optional<Model> known = depth == 0 ? Optional.of(start) : reached.get(made);
        if (known != null) {
            return known;
        }
        List<Model> ways = new ArrayList<>();
        for (int lane = 0; lane < lanes.size(); lane++) {
            if (made.get(lane) > 0) {
                Observation last = lanes.get(lane).get(made.get(lane) - 1);
                Verdict verdict = after(Seq.replace(made, lane, made.get(lane) - 1))
                        .map(before -> before.judge(last))
                        .orElse(null);
                if (verdict instanceof Verdict.Accepted accepted) {
                    ways.add(accepted.next());
                } else if (verdict != null
                        && !(refusal instanceof Verdict.Undecided)
                        && (depth > refusalDepth || verdict instanceof Verdict.Undecided)) {
                    // The order that got furthest names the rule.
                    refusal = verdict;
                    refusalDepth = depth;
                }
            }
        }
        Optional<Model> either = ways.stream().reduce(Model::or);
        reached.put(made, either);
        return either;
    }
}
