package io.qpkit.softroce.internal.driver;

import io.qpkit.softroce.internal.resource.Limits;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.VerbsException;
import java.util.Map;

/** What Linux 6.12 and libibverbs put between a program without CAP_NET_RAW and any RoCE driver. */
final class Uverbs {
    static final Map<String, String> ABSENT = Map.of(
            QpType.GSI.name(), "only the kernel can create one",
            Feature.FAST_REGISTRATION.name(), "libibverbs has no ib_alloc_mr",
            Feature.PATH_MIGRATION.name(), "Linux refuses an alternate path on RoCE");

    private Uverbs() {}

    /** modify_qp in uverbs_cmd.c, and _ib_modify_qp. */
    static void checkModify(QpAttr attr, AttrMask mask) throws VerbsException {
        if (mask.has(Attr.QKEY) && (int) attr.get(QpField.QKEY) < 0) {
            throw new VerbsException(new Errno(1), "a Q_Key with the high bit set needs CAP_NET_RAW");
        }
        if (mask.has(Attr.ALT_PATH)) {
            throw Limits.invalid("Linux has no alternate paths on RoCE");
        }
    }

    /** modify_qp counts a new address vector outside INIT -> RTR as a new port too. */
    static AttrMask maskForDriver(QpState to, AttrMask mask) {
        return mask.has(Attr.AV) && to != QpState.RTR ? mask.with(Attr.PORT) : mask;
    }
}
