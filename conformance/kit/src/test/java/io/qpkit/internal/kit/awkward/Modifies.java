package io.qpkit.internal.kit.awkward;

import io.qpkit.internal.kit.inject.InterceptingDevice;
import io.qpkit.internal.kit.inject.Interceptors;
import io.qpkit.internal.kit.inject.Modify;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.AsyncEvent;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.VerbsException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Other answers to a modify, and to the query after it. */
final class Modifies {
    private static final int PSN_MASK = 0xffffff;

    private Modifies() {}

    static Device takingResetToErr(Device device) {
        return new InterceptingDevice(device) {
            @Override
            protected void modify(Modify modify) throws VerbsException {
                if (isResetToErr(modify)) {
                    QpType type = modify.qp().type();
                    AttrMask mask =
                            AttrMask.of(Attr.STATE, Attr.PKEY_INDEX, type.isDatagram() ? Attr.QKEY : Attr.ACCESS_FLAGS);
                    inner.modifyQp(
                            modify.qp().handle(),
                            QpAttr.EMPTY
                                    .withState(QpState.INIT)
                                    .with(QpField.PORT_NUM, info().port().number()),
                            type == QpType.GSI ? mask : mask.with(Attr.PORT));
                }
                super.modify(modify);
            }
        };
    }

    static Device ignoringResetToErr(Device device) {
        return new InterceptingDevice(device) {
            @Override
            protected void modify(Modify modify) throws VerbsException {
                if (!isResetToErr(modify)) {
                    super.modify(modify);
                }
            }
        };
    }

    /** Refuses what Linux's core refuses although the table allows it. */
    static UnaryOperator<Device> picky() {
        return Interceptors.modifies((qp, modify) -> {
            Interceptors.refuseIf(modify.is(QpType.UC, QpState.SQD, QpState.SQD) && modify.has(Attr.AV), Errno.EINVAL);
            return modify;
        });
    }

    /** Read depths become powers of two, and remote access shows only once it can take effect. */
    static UnaryOperator<Device> reportingHardware() {
        UnaryOperator<Device> rounding =
                Interceptors.modifies((qp, modify) -> modify.map(QpField.MAX_RD_ATOMIC, Modifies::powerOfTwo)
                        .map(QpField.MAX_DEST_RD_ATOMIC, depth -> depth == 0 ? 0 : powerOfTwo(depth)));
        UnaryOperator<Device> masking = Interceptors.queries((qp, attr) -> qp.state() == QpState.INIT
                        && attr.has(QpField.QP_ACCESS_FLAGS)
                ? attr.with(QpField.QP_ACCESS_FLAGS, attr.get(QpField.QP_ACCESS_FLAGS) & Access.LOCAL_WRITE.bit())
                : attr);
        return device -> masking.apply(rounding.apply(device));
    }

    /** A query gives {@code sq_psn} back as it was set. */
    static UnaryOperator<Device> reportingFirstPsn() {
        return Interceptors.queries((qp, attr) -> qp.asSet().has(QpField.SQ_PSN)
                ? attr.with(QpField.SQ_PSN, qp.asSet().get(QpField.SQ_PSN) & PSN_MASK)
                : attr);
    }

    /** Only the QP that follows a migration raises PATH_MIG. */
    static Device migratingQuietly(Device device) {
        Set<Handle> migrated = ConcurrentHashMap.newKeySet();
        Device noting = new InterceptingDevice(device) {
            @Override
            protected void modify(Modify modify) throws VerbsException {
                boolean wasArmed = query(modify.qp()).get(QpField.PATH_MIG_STATE) == MigState.ARMED.code();
                super.modify(modify);
                if (wasArmed && modify.has(Attr.PATH_MIG_STATE)) {
                    migrated.add(modify.qp().handle());
                }
            }
        };
        return new ForwardingDevice(noting) {
            @Override
            public Optional<AsyncEvent> pollAsyncEvent() {
                Optional<AsyncEvent> event = inner.pollAsyncEvent();
                return event.filter(one -> one.type() == EventType.PATH_MIG && migrated.remove(one.element()))
                                .isPresent()
                        ? pollAsyncEvent()
                        : event;
            }
        };
    }

    static UnaryOperator<Device> alwaysNotifying() {
        return Interceptors.modifies((qp, modify) -> modify.from() == QpState.RTS && modify.to() == QpState.SQD
                ? modify.with(QpField.EN_SQD_ASYNC_NOTIFY, 1)
                : modify);
    }

    private static long powerOfTwo(long depth) {
        return depth <= 1 ? 1 : Math.min(Long.highestOneBit(depth - 1) * 2, QpField.MAX_RD_ATOMIC.largest());
    }

    private static boolean isResetToErr(Modify modify) {
        return modify.from() == QpState.RESET
                && modify.to() == QpState.ERR
                && modify.mask().equals(AttrMask.of(Attr.STATE));
    }
}
