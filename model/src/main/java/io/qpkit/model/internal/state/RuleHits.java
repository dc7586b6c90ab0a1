package io.qpkit.model.internal.state;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.internal.model.rule.Violation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The rules that were applied on the way to a state, as bits, and the known departures that the state assumes. Immutable. */
public final class RuleHits {
    public static final RuleHits NONE = new RuleHits(new long[0], List.of(), 0);

    private final long[] bits;
    private final List<Violation> assumed;
    private final int departures;
    private final int hash;

    /** {@code departures} may count too many, and is exact when it is 0. */
    private RuleHits(long[] bits, List<Violation> assumed, int departures) {
        this.bits = bits;
        this.assumed = assumed;
        this.departures = departures;
        int sum = assumed.size();
        for (long word : bits) {
            sum += Long.hashCode(word * 0x9e3779b97f4a7c15L);
        }
        this.hash = sum;
    }

    RuleHits with(RuleHit hit) {
        int at = hit.number() / Long.SIZE;
        if ((word(at) & (1L << hit.number())) != 0) {
            return this;
        }
        long[] more = Arrays.copyOf(bits, Math.max(bits.length, at + 1));
        more[at] |= 1L << hit.number();
        return new RuleHits(more, assumed, departures + (hit.isDeparture() ? 1 : 0));
    }

    RuleHits assuming(Violation violation) {
        return assumes(violation) ? this : new RuleHits(bits, Seq.append(assumed, violation), departures);
    }

    RuleHits with(RuleHits other) {
        return new RuleHits(
                combined(other, (own, theirs) -> own | theirs),
                Seq.concat(assumed, other.assumedBeyond(this)),
                departures + other.departures);
    }

    public RuleHits without(List<RuleHit> gone) {
        long[] left = bits.clone();
        gone.forEach(hit -> left[hit.number() / Long.SIZE] &= ~(1L << hit.number()));
        return new RuleHits(left, assumed, departures);
    }

    public RuleHits sharedWith(RuleHits other) {
        return equals(other)
                ? this
                : new RuleHits(
                        combined(other, (own, theirs) -> own & theirs),
                        assumed.isEmpty()
                                ? assumed
                                : assumed.stream().filter(other::assumes).toList(),
                        Math.min(departures, other.departures));
    }

    /** Those that {@code known} lacks. */
    public List<RuleHit> beyond(RuleHits known, RuleIndex rules) {
        List<RuleHit> hits = List.of();
        for (int at = 0; at < bits.length; at++) {
            for (long left = bits[at] & ~known.word(at); left != 0; left &= left - 1) {
                hits = hits.isEmpty() ? new ArrayList<>() : hits;
                hits.add(rules.hit(at * Long.SIZE + Long.numberOfTrailingZeros(left)));
            }
        }
        return hits;
    }

    public List<Violation> assumedBeyond(RuleHits known) {
        return assumed.isEmpty()
                ? assumed
                : assumed.stream()
                        .filter(violation -> !known.assumes(violation))
                        .toList();
    }

    /** How far the state is from the rules. */
    int departures(RuleIndex rules) {
        return assumed.size()
                + (departures == 0
                        ? 0
                        : (int) beyond(NONE, rules).stream()
                                .filter(RuleHit::isDeparture)
                                .count());
    }

    private boolean assumes(Violation violation) {
        return assumed.stream().anyMatch(violation::repeats);
    }

    private long word(int at) {
        return at < bits.length ? bits[at] : 0;
    }

    private long[] combined(RuleHits other, LongBinaryOperator combine) {
        long[] words = new long[Math.max(bits.length, other.bits.length)];
        Arrays.setAll(words, at -> combine.applyAsLong(word(at), other.word(at)));
        return words;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof RuleHits that) || hash != that.hash) {
            return false;
        }
        for (int at = 0; bits != that.bits && at < Math.max(bits.length, that.bits.length); at++) {
            if (word(at) != that.word(at)) {
                return false;
            }
        }
        return assumed.size() == that.assumed.size() && assumedBeyond(that).isEmpty();
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
