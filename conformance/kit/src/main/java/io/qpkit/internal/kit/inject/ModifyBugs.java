package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.Ah;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.VerbsException;
import java.util.List;

/** The checks of a modify. */
final class ModifyBugs {
    private ModifyBugs() {}

    static List<SeededBug> all() {
        return List.of(
                new SeededBug(
                        "forbidden-attribute-accepted",
                        "RTS -> RTS on a UC QP accepts MIN_RNR_TIMER, as it does on RC.",
                        "transition.forbidden",
                        Interceptors.modifies((qp, modify) -> modify.is(QpType.UC, QpState.RTS, QpState.RTS)
                                ? modify.without(Attr.MIN_RNR_TIMER)
                                : modify)),
                new SeededBug(
                        "required-attribute-defaulted",
                        "RTR -> RTS on an RC QP does without RNR_RETRY.",
                        "transition.required",
                        Interceptors.modifies((qp, modify) ->
                                modify.is(QpType.RC, QpState.RTR, QpState.RTS) && !modify.has(Attr.RNR_RETRY)
                                        ? modify.with(QpField.RNR_RETRY, 7)
                                        : modify)),
                new SeededBug(
                        "optional-attribute-refused",
                        "SQD -> RTS on a UD QP refuses QKEY.",
                        "transition.accepted",
                        Interceptors.modifies((qp, modify) -> {
                            Interceptors.refuseIf(
                                    modify.is(QpType.UD, QpState.SQD, QpState.RTS) && modify.has(Attr.QKEY),
                                    Errno.EINVAL);
                            return modify;
                        })),
                // After "RDMA/hns: Add a check for current state before modifying QP".
                new SeededBug(
                        "err-to-init-accepted",
                        "ERR -> INIT is taken for RESET -> INIT.",
                        "transition.invalid",
                        SkipsReset::new),
                new SeededBug(
                        "half-applied-modify",
                        "A modify that is refused in INIT or RTS has already stored its access flags or Q_Key.",
                        "modify.refused.unchanged",
                        AppliesHalf::new),
                new SeededBug(
                        "refused-modify-enters-err",
                        "A modify from RTS to ERR takes effect before its mask is checked.",
                        "modify.refused.unchanged",
                        EntersErrFirst::new),
                new SeededBug(
                        "port-zero-accepted",
                        "Port 0 passes the range check.",
                        "range.port",
                        Interceptors.modifies((qp, modify) -> modify.map(QpField.PORT_NUM, port -> Math.max(port, 1)))),
                new SeededBug(
                        "wide-psn-refused",
                        "An rq_psn of more than 24 bits is refused.",
                        "range.psn",
                        Interceptors.modifies((qp, modify) -> {
                            Interceptors.refuseIf(
                                    modify.has(Attr.RQ_PSN) && modify.attr().get(QpField.RQ_PSN) > 0xffffff,
                                    Errno.EINVAL);
                            return modify;
                        })),
                new SeededBug(
                        "empty-gid-entry-accepted",
                        "An address handle's sgid_index is checked against the table's length, not its entries.",
                        "av.sgid-index",
                        TakesEmptyGid::new));
    }

    private static final class SkipsReset extends InterceptingDevice {
        SkipsReset(Device inner) {
            super(inner);
        }

        @Override
        protected void modify(Modify modify) throws VerbsException {
            boolean complete = modify.has(Attr.PKEY_INDEX)
                    && modify.has(Attr.PORT)
                    && (modify.has(Attr.ACCESS_FLAGS) || modify.has(Attr.QKEY));
            if (modify.from() == QpState.ERR && modify.to() == QpState.INIT && complete) {
                modify.qp().moveTo(QpState.RESET);
            }
            super.modify(modify);
        }
    }

    private static final class AppliesHalf extends InterceptingDevice {
        AppliesHalf(Device inner) {
            super(inner);
        }

        @Override
        protected void modify(Modify modify) throws VerbsException {
            Attr early = modify.qp().type().isDatagram() ? Attr.QKEY : Attr.ACCESS_FLAGS;
            if (modify.has(early) && (modify.from() == QpState.INIT || modify.from() == QpState.RTS)) {
                inner.modifyQp(modify.qp().handle(), modify.attr(), AttrMask.of(early));
            }
            super.modify(modify);
        }
    }

    private static final class EntersErrFirst extends InterceptingDevice {
        EntersErrFirst(Device inner) {
            super(inner);
        }

        @Override
        protected void modify(Modify modify) throws VerbsException {
            if (modify.from() == QpState.RTS && modify.to() == QpState.ERR) {
                modify.qp().moveTo(QpState.ERR);
            }
            super.modify(modify);
        }
    }

    private static final class TakesEmptyGid extends ForwardingDevice {
        TakesEmptyGid(Device inner) {
            super(inner);
        }

        @Override
        public Ah createAh(Pd pd, AhAttr attr) throws VerbsException {
            AhAttr.Grh grh = attr.grh();
            Port port = info().port();
            if (grh == null
                    || grh.sgidIndex() >= info().limit(Limit.GID_TBL_LEN)
                    || port.gids().containsKey(grh.sgidIndex())) {
                return inner.createAh(pd, attr);
            }
            AhAttr.Grh filled =
                    new AhAttr.Grh(grh.dgid(), port.gidIndex(), grh.hopLimit(), grh.trafficClass(), grh.flowLabel());
            return inner.createAh(pd, new AhAttr(attr.portNum(), attr.dlid(), attr.sl(), filled));
        }
    }
}
