package io.qpkit.internal.preload;

import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.List;

/** Says what the rules make of a modify. Found with {@link java.util.ServiceLoader}, since the engine may not read them. */
public interface ModifyExplainer {
    List<String> explain(QpType type, QpState from, QpState to, AttrMask mask);
}
