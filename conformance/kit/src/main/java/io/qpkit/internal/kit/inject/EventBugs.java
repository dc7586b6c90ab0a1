package io.qpkit.internal.kit.inject;

import io.qpkit.verbs.AsyncEvent;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WrOpcode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Async events and completion notification. */
final class EventBugs {
    private EventBugs() {}

    static List<SeededBug> all() {
        return List.of(
                new SeededBug(
                        "cq-overrun-silent",
                        "A CQ that overruns raises no CQ_ERR.",
                        "cq.overrun",
                        Interceptors.losingEvents(EventType.CQ_ERR)),
                new SeededBug(
                        "migration-silent",
                        "A QP that follows its peer to the alternate path raises no PATH_MIG.",
                        "migration.follows",
                        Interceptors.losingEvents(EventType.PATH_MIG)),
                // After "RDMA/irdma: Align AE id codes to correct flush code and event".
                new SeededBug(
                        "last-wqe-as-fatal",
                        "QP_LAST_WQE_REACHED is delivered as QP_FATAL.",
                        "event.has-cause",
                        device -> new ForwardingDevice(device) {
                            @Override
                            public Optional<AsyncEvent> pollAsyncEvent() {
                                return inner.pollAsyncEvent()
                                        .map(event -> event.type() == EventType.QP_LAST_WQE_REACHED
                                                ? new AsyncEvent(EventType.QP_FATAL, event.element())
                                                : event);
                            }
                        }),
                new SeededBug(
                        "write-imm-never-solicits",
                        "A write with immediate data loses its SOLICITED flag.",
                        "cq.notify.solicited",
                        Interceptors.sends((qp, wr) -> wr.opcode() == WrOpcode.RDMA_WRITE_WITH_IMM
                                ? Interceptors.without(SendFlag.SOLICITED, wr)
                                : wr)),
                new SeededBug(
                        "solicited-only-ignored",
                        "A CQ that is armed for solicited completions notifies of any.",
                        "cq.notify.armed",
                        device -> new ForwardingDevice(device) {
                            @Override
                            public void reqNotifyCq(Cq cq, boolean solicitedOnly) throws VerbsException {
                                inner.reqNotifyCq(cq, false);
                            }
                        }),
                new SeededBug(
                        "rearm-does-not-widen",
                        "Arming a CQ for any completion does nothing while it is armed for solicited ones.",
                        "cq.notify.next",
                        KeepsFirstArming::new));
    }

    private static final class KeepsFirstArming extends ForwardingDevice {
        private final Set<Handle> armed = ConcurrentHashMap.newKeySet();

        KeepsFirstArming(Device inner) {
            super(inner);
        }

        @Override
        public void reqNotifyCq(Cq cq, boolean solicitedOnly) throws VerbsException {
            inner.reqNotifyCq(cq, solicitedOnly || armed.contains(cq));
            if (solicitedOnly) {
                armed.add(cq);
            }
        }

        @Override
        public Optional<Cq> pollCqEvent() {
            Optional<Cq> notified = inner.pollCqEvent();
            notified.ifPresent(armed::remove);
            return notified;
        }

        @Override
        public void destroy(Handle handle) throws VerbsException {
            inner.destroy(handle);
            armed.remove(handle);
        }
    }
}
