package io.qpkit.internal.model.verify;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.Send;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The checks on one state, or on one move of the device. */
final class Invariants {
    private Invariants() {}

    static boolean rcInSqe(DeviceState device) {
        return device.qps().stream().anyMatch(qp -> qp.type() == QpType.RC && qp.state() == QpState.SQE);
    }

    /** A request that owes a completion is gone, or sits in a queue that only a reset will ever empty. */
    static boolean losesARequest(DeviceState device, RequestLog sends, RequestLog receives) {
        return !held(device.qp(QpPair.SENDER)).containsAll(Seq.map(sends.open(), RequestLog.Entry::wrId))
                || !held(device.qp(QpPair.RECEIVER)).containsAll(Seq.map(receives.open(), RequestLog.Entry::wrId))
                || device.qps().stream()
                        .anyMatch(qp -> qp.state() == QpState.ERR
                                && !(qp.sends().isEmpty() && qp.rq().entries().isEmpty()));
    }

    /** An unsignaled send is gone without having succeeded. */
    static boolean dropsASend(DeviceState before, DeviceState after) {
        QueuePair now = after.qp(QpPair.SENDER);
        return before.qp(QpPair.SENDER).sends().stream()
                        .filter(send -> !held(now).contains(send.request().wr().wrId()))
                        .count()
                > now.sq().silent();
    }

    static boolean disobeysMask(DeviceState before, DeviceState after) {
        QueuePair sender = before.qp(QpPair.SENDER);
        for (Send send : sender.sends()) {
            Optional<Send> later = after.qp(QpPair.SENDER).sends().stream()
                    .filter(other -> other.request().equals(send.request()))
                    .findFirst();
            boolean flushed = after.qp(QpPair.SENDER).sq().expected().stream()
                    .anyMatch(completion ->
                            completion.wrId() == send.request().wr().wrId() && completion.isFlush());
            boolean finishes = later.isEmpty() && !flushed;
            boolean starts = send.result() == null
                    && !send.is(Send.Mark.STARTED)
                    && (finishes
                            || later.filter(other -> other.result() != null).isPresent());
            if ((starts && !before.allows(sender, Operation.START_SEND))
                    || (finishes && !before.allows(sender, Operation.FINISH_SEND))) {
                return true;
            }
        }
        QueuePair receiver = before.qp(QpPair.RECEIVER);
        return after.qp(QpPair.RECEIVER).rq().entries().size()
                        < receiver.rq().entries().size()
                && !before.allows(receiver, Operation.PROCESS_RECV);
    }

    /** The requests that the model has in the QP's queues, or has a completion of. */
    static Set<Long> held(QueuePair qp) {
        Set<Long> wrIds = new HashSet<>(Seq.map(qp.rq().entries(), RecvWr::wrId));
        qp.sends().forEach(send -> wrIds.add(send.request().wr().wrId()));
        Seq.concat(qp.sq().expected(), qp.rq().expected()).stream()
                .filter(completion -> !completion.isSilent())
                .forEach(completion -> wrIds.add(completion.wrId()));
        return wrIds;
    }
}
