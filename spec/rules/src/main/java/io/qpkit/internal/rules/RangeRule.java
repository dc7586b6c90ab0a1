package io.qpkit.internal.rules;

import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.QpField;
import java.util.List;

/** The values that some members of {@code ibv_qp_attr} may take. The rule's outcomes say what happens outside them. */
public record RangeRule(Rule rule, List<QpField> fields, Amount min, Amount max) {
    public boolean holds(long value, DeviceInfo device) {
        return value >= min.on(device) && value <= max.on(device);
    }
}
