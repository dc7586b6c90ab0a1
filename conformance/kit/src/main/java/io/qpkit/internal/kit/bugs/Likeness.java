package io.qpkit.internal.kit.bugs;

import static io.qpkit.internal.kit.run.Symptom.ANOTHER;
import static io.qpkit.internal.kit.run.Symptom.NOTHING;

import io.qpkit.internal.kit.run.Symptom;
import java.util.Set;

/** How strongly two symptoms alone speak for one cause. */
final class Likeness {
    /** So many unrelated bugs show by these that sharing one says little. */
    private static final Set<String> COMMON =
            Set.of(NOTHING, ANOTHER, "ok", "success", "SUCCESS", "WR_FLUSH_ERR", "EINVAL", "INIT", "RTR", "RTS", "SQD");

    private Likeness() {}

    /** On the scale of {@link Group#evidenceForOneCause}. */
    static double of(Symptom one, Symptom other) {
        boolean sameCall = one.call().equals(other.call());
        // Where only a member of a completion is wrong, its status is no symptom.
        boolean sameGot = sameCall
                && !one.got().isEmpty()
                && one.got().equals(other.got())
                && hasDueStatus(one) == hasDueStatus(other);
        boolean sameExpected =
                sameCall && !one.expected().isEmpty() && one.expected().equals(other.expected());
        boolean rare = (sameGot && !COMMON.contains(one.got())) || (sameExpected && !COMMON.contains(one.expected()));
        return (sameRule(one, other) ? 7 : 0)
                + (sameGot && sameExpected ? 6 : sameGot || sameExpected ? 1.5 : 0)
                + (rare ? 3 : 0);
    }

    /** What a query shows is held to other rules where rdma_cm made the modifies, and those count as the same. */
    static boolean sameRule(Symptom one, Symptom other) {
        return one.rule().equals(other.rule())
                || sameRefusal(one, other)
                || sameRefusal(other, one)
                || (one.call().equals("query_qp")
                        && one.rule().startsWith("cm.") != other.rule().startsWith("cm.")
                        && one.equals(new Symptom(one.rule(), other.call(), other.got(), other.expected())));
    }

    /** A sound request that is refused is blamed on {@code bad_wr} if others stand behind it. */
    private static boolean sameRefusal(Symptom inChain, Symptom last) {
        return inChain.expected().startsWith(Symptom.IN_CHAIN)
                && last.equals(new Symptom(last.rule(), inChain.call(), inChain.got(), "success"));
    }

    private static boolean hasDueStatus(Symptom symptom) {
        return symptom.expected().startsWith(symptom.got() + " with ");
    }
}
