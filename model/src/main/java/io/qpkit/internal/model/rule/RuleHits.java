package io.qpkit.internal.model.rule;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An immutable set of notes, in the order in which they were made. There are few, so an array beats a hash table. */
public final class RuleHits {
    public static final RuleHits NONE = new RuleHits(new RuleHit[0], 0);

    private final RuleHit[] notes;
    private final int hash;

    private RuleHits(RuleHit[] notes, int hash) {
        this.notes = notes;
        this.hash = hash;
    }

    boolean contains(RuleHit wanted) {
        for (RuleHit note : notes) {
            if (note.rule() == wanted.rule() && Objects.equals(note.outcome(), wanted.outcome())) {
                return true;
            }
        }
        return false;
    }

    public RuleHits and(RuleHit note) {
        if (contains(note)) {
            return this;
        }
        RuleHit[] more = Arrays.copyOf(notes, notes.length + 1);
        more[notes.length] = note;
        return new RuleHits(more, hash + note.rule().id().hashCode());
    }

    /** Those that are in {@code others} too, or those that are not. */
    public RuleHits filter(RuleHits others, boolean in) {
        RuleHits kept = NONE;
        for (RuleHit note : notes) {
            if (others.contains(note) == in) {
                kept = kept.and(note);
            }
        }
        return kept.notes.length == notes.length ? this : kept;
    }

    public int departures() {
        int count = 0;
        for (RuleHit note : notes) {
            count += note.isDeparture() ? 1 : 0;
        }
        return count;
    }

    public List<RuleHit> list() {
        return Collections.unmodifiableList(Arrays.asList(notes));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof RuleHits that
                        && hash == that.hash
                        && notes.length == that.notes.length
                        && filter(that, false).notes.length == 0);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
