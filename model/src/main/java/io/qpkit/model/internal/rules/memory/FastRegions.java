package io.qpkit.model.internal.rules.memory;

import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.MemoryKeys;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WrOpcode;
import java.util.Set;

/** Regions that work requests register and invalidate. */
public final class FastRegions {
    private FastRegions() {}

    /** The rule that asks for the completion of a {@code REG_MR} or a {@code LOCAL_INV}. */
    public static RuleId ruleOf(SendWr wr) {
        return wr.opcode() == WrOpcode.REG_MR ? RuleId.MR_REGISTER : RuleId.MR_INVALIDATE;
    }

    /** {@code mr.register}: the new key grants the new access. */
    public static DeviceState register(DeviceState state, SendWr.Registration wanted) {
        return state.with(state.shared().with(wanted.mr(), new Shared.FastRegion(wanted.key(), wanted.access(), true)));
    }

    /** {@code mr.invalidate}: the key grants nothing more. */
    public static DeviceState invalidate(DeviceState state, int key) {
        return MemoryKeys.fastRegion(state, key)
                .map(mr -> state.with(state.shared().with(mr, new Shared.FastRegion(key, Set.of(), false))))
                .orElse(state);
    }
}
