package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedCompletion;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.model.internal.state.SharedReceiveQueue;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.transport.Completions;
import io.qpkit.model.internal.transport.Context;
import io.qpkit.model.internal.transport.LocalFaults;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.Srq;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether one receive had to be accepted or refused by a QP or an SRQ, and where it then stands. */
record RecvPostJudge(Context context, Handle queue, RecvWr wr) {
    Ruling judge(DeviceState world, @Nullable Errno refusal) {
        return queue instanceof Srq srq ? onSrq(world, srq, refusal) : onQp(world, world.qp((Qp) queue), refusal);
    }

    private Ruling onQp(DeviceState world, QueuePair qp, @Nullable Errno refusal) {
        Ruling ruling = admission(world, qp).judge(world, refusal);
        return refusal != null ? ruling : ruling.branch(each -> enqueue(each, qp));
    }

    Admission admission(DeviceState world, QueuePair qp) {
        QpCap cap = qp.handle().cap();
        return new Admission(context.laws(), RuleId.OPS_POST_RECV_ACCEPTED)
                .mustRefuse(qp.init().srq() != null, RuleId.SRQ_NO_OWN_QUEUE, "the QP has an SRQ")
                .latitude(
                        !context.allows(qp, Operation.POST_RECV),
                        RuleId.OPS_POST_RECV_TOO_EARLY,
                        "the QP is in " + qp.state())
                .mustRefuse(
                        wr.sgList().size() > cap.maxRecvSge(),
                        RuleId.POST_TOO_MANY_SGES,
                        "max_recv_sge is " + cap.maxRecvSge())
                .latitude(
                        qp.rq().entries().size() >= cap.maxRecvWr(),
                        RuleId.POST_QUEUE_FULL,
                        "the queue holds " + cap.maxRecvWr() + " requests")
                .latitude(
                        qp.rq().isFullUntilPolled(cap.maxRecvWr()),
                        RuleId.POST_UNPOLLED_COMPLETIONS,
                        "completions fill the queue")
                .mayRefuse(LocalFaults.atPost(context, world, qp.pd(), wr), qp.type());
    }

    private List<DeviceState> enqueue(DeviceState world, QueuePair qp) {
        if (context.allows(qp, Operation.FLUSH_RECV)) {
            return List.of(Completions.add(
                    world,
                    qp.index(),
                    Side.RECV,
                    ExpectedCompletion.flushed(wr.wrId(), List.of(context.rule(RuleId.FLUSH_RECV_POSTED_LATE)))));
        }
        DeviceState posted = world.with(
                        qp.withRq(qp.rq().withEntries(Seq.append(qp.rq().entries(), wr))))
                .noting(context.laws().kept(RuleId.COMPLETION_NEEDS_MESSAGE));
        return context.allows(qp, Operation.POST_RECV) ? List.of(posted) : List.of(posted, world);
    }

    private Ruling onSrq(DeviceState world, Srq handle, @Nullable Errno refusal) {
        SharedReceiveQueue srq = world.shared().srq(handle);
        int unpolled = world.qps().stream()
                .filter(qp -> handle.equals(qp.init().srq()))
                .mapToInt(qp -> qp.rq().due().size() + qp.rq().entries().size())
                .sum();
        Ruling ruling = new Admission(context.laws(), RuleId.SRQ_POST_ACCEPTED)
                .mustRefuse(
                        wr.sgList().size() > handle.maxSge(),
                        RuleId.POST_TOO_MANY_SGES,
                        "max_sge is " + handle.maxSge())
                .latitude(
                        !srq.resized() && srq.entries().size() >= srq.size(),
                        RuleId.POST_QUEUE_FULL,
                        "the SRQ holds " + srq.size() + " requests")
                .mayRefuse(srq.entries().size() + unpolled >= srq.size(), RuleId.POST_QUEUE_FULL)
                .mayRefuse(LocalFaults.atPost(context, world, srq.pd(), wr), QpType.RC)
                .judge(world, refusal);
        return refusal != null
                ? ruling
                : ruling.map(each ->
                        each.with(each.shared().with(handle, srq.withEntries(Seq.append(srq.entries(), wr)))));
    }
}
