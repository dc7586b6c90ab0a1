package io.qpkit.model.internal.state;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One QP. {@code index} is its place in the world, and stays its own after it is destroyed. */
public record QueuePair(
        int index,
        Qp handle,
        Pd pd,
        QpInitAttr init,
        Control control,
        WorkQueue<Send> sq,
        WorkQueue<RecvWr> rq,
        TransportState link) {
    public QpType type() {
        return init.type();
    }

    /** Beyond the last reset, it is known only of a QP with an SRQ. */
    public boolean hasBeenInErr() {
        return state() == QpState.ERR || control.is(Control.Flag.WAS_IN_ERR);
    }

    public QpState state() {
        return control.state();
    }

    public boolean isLive() {
        return !control.is(Control.Flag.DESTROYED);
    }

    public int attr(QpField field) {
        return (int) control.attrs().get(field);
    }

    public List<Send> sends() {
        return sq.entries();
    }

    public WorkQueue<?> queue(Side side) {
        return side == Side.SEND ? sq : rq;
    }

    public @Nullable Cq cq(Side side) {
        return side == Side.SEND ? init.sendCq() : init.recvCq();
    }

    public boolean signals(Request request) {
        return init.sqSigAll() || request.wr().has(SendFlag.SIGNALED);
    }

    public QueuePair with(Control changed) {
        return new QueuePair(index, handle, pd, init, changed, sq, rq, link);
    }

    public QueuePair with(TransportState changed) {
        return new QueuePair(index, handle, pd, init, control, sq, rq, changed);
    }

    public QueuePair with(Control.Flag flag, boolean set) {
        return with(control.with(flag, set));
    }

    public QueuePair withSq(WorkQueue<Send> changed) {
        return new QueuePair(index, handle, pd, init, control, changed, rq, link);
    }

    public QueuePair withRq(WorkQueue<RecvWr> changed) {
        return new QueuePair(index, handle, pd, init, control, sq, changed, link);
    }

    public QueuePair withSends(List<Send> changed) {
        return withSq(sq.withEntries(changed));
    }

    public QueuePair withSend(int position, UnaryOperator<Send> change) {
        return withSends(Seq.replace(sends(), position, change.apply(sends().get(position))));
    }

    public QueuePair withDue(Side side, List<ExpectedCompletion> due) {
        return side == Side.SEND ? withSq(sq.withDue(due)) : withRq(rq.withDue(due));
    }

    @Override
    public int hashCode() {
        return ((control.flags().hashCode() * 31 + control.state().code()) * 31 + sq.hashCode()) * 961
                + rq.entries().size() * 31
                + rq.due().hashCode()
                + link.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        // The handle, the PD and the init attributes follow from the index.
        return this == other
                || (other instanceof QueuePair that
                        && index == that.index
                        && control.equals(that.control)
                        && sq.equals(that.sq)
                        && rq.equals(that.rq)
                        && link.equals(that.link));
    }
}
