package io.qpkit.internal.model.verify;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.QueuePair;
import java.util.List;
import java.util.stream.Collectors;

/** A state in one line, for a trace. */
final class StateText {
    private StateText() {}

    static String of(DeviceState device) {
        return device.qps().stream().map(StateText::of).collect(Collectors.joining("; "));
    }

    private static String of(QueuePair qp) {
        List<String> queued = Seq.concat(
                Seq.map(
                        qp.sends(),
                        send -> send.request().wr().wrId()
                                + (send.result() != null ? " decided" : send.wasRetried() ? " retrying" : "")),
                Seq.map(qp.rq().entries(), receive -> Long.toString(receive.wrId())));
        List<String> completed = Seq.map(
                Seq.concat(qp.sq().expected(), qp.rq().expected()),
                completion -> completion.wrId() + " "
                        + (completion.isSilent()
                                ? "unsignaled"
                                : completion.statuses().get(0)));
        return QpPair.name(qp.index())
                + (qp.isLive() ? " in " + qp.state() : " destroyed")
                + (queued.isEmpty() ? "" : ", queue " + queued)
                + (completed.isEmpty() ? "" : ", CQ " + completed);
    }
}
