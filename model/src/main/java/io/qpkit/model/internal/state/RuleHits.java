package io.qpkit.model.internal.state;

import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An immutable set of rule hits, as bits. */
public final class RuleHits {
    public static final RuleHits NONE = new RuleHits(new BitSet(0));

    private final BitSet bits;

    private RuleHits(BitSet bits) {
        this.bits = bits;
    }

    RuleHits with(RuleHit hit) {
        return bits.get(hit.number()) ? this : edited(copy -> copy.set(hit.number()));
    }

    RuleHits with(RuleHits other) {
        return edited(copy -> copy.or(other.bits));
    }

    public RuleHits without(List<RuleHit> gone) {
        return edited(copy -> gone.forEach(hit -> copy.clear(hit.number())));
    }

    public RuleHits sharedWith(RuleHits other) {
        return equals(other) ? this : edited(copy -> copy.and(other.bits));
    }

    /** Those that {@code known} lacks. */
    public List<RuleHit> beyond(RuleHits known, RuleIndex rules) {
        if (equals(known)) {
            return List.of();
        }
        List<RuleHit> hits = new ArrayList<>();
        for (int number = bits.nextSetBit(0); number >= 0; number = bits.nextSetBit(number + 1)) {
            if (!known.bits.get(number)) {
                hits.add(rules.hit(number));
            }
        }
        return hits;
    }

    private RuleHits edited(Consumer<BitSet> change) {
        BitSet copy = (BitSet) bits.clone();
        change.accept(copy);
        return new RuleHits(copy);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof RuleHits that && bits.equals(that.bits));
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }
}
