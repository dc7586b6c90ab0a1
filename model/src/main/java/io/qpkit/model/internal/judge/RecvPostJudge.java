package io.qpkit.model.internal.judge;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.state.Due;
import io.qpkit.model.internal.state.QpModel;
import io.qpkit.model.internal.state.Seq;
import io.qpkit.model.internal.state.Side;
import io.qpkit.model.internal.state.SrqModel;
import io.qpkit.model.internal.state.World;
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
    Ruling judge(World world, @Nullable Errno refusal) {
        return queue instanceof Srq srq ? onSrq(world, srq, refusal) : onQp(world, world.qp((Qp) queue), refusal);
    }

    private Ruling onQp(World world, QpModel qp, @Nullable Errno refusal) {
        Ruling ruling = admission(world, qp).judge(world, refusal);
        return refusal != null ? ruling : ruling.branch(each -> enqueue(each, qp));
    }

    Admission admission(World world, QpModel qp) {
        QpCap cap = qp.handle().cap();
        return new Admission(context.laws(), Law.OPS_POST_RECV_ACCEPTED)
                .mustRefuse(qp.init().srq() != null, Law.SRQ_NO_OWN_QUEUE, "the QP has an SRQ")
                .latitude(
                        !context.allows(qp, Operation.POST_RECV),
                        Law.OPS_POST_RECV_TOO_EARLY,
                        "the QP is in " + qp.state())
                .mustRefuse(
                        wr.sgList().size() > cap.maxRecvSge(),
                        Law.POST_TOO_MANY_SGES,
                        "max_recv_sge is " + cap.maxRecvSge())
                .latitude(
                        qp.rq().entries().size() >= cap.maxRecvWr(),
                        Law.POST_QUEUE_FULL,
                        "the queue holds " + cap.maxRecvWr() + " requests")
                .latitude(
                        qp.rq().isFullUntilPolled(cap.maxRecvWr()),
                        Law.POST_UNPOLLED_COMPLETIONS,
                        "completions fill the queue")
                .mayRefuse(LocalFaults.atPost(context, world, qp.pd(), wr), qp.type());
    }

    private List<World> enqueue(World world, QpModel qp) {
        if (context.allows(qp, Operation.FLUSH_RECV)) {
            return List.of(Completions.add(
                    world,
                    qp.index(),
                    Side.RECV,
                    Due.flushed(wr.wrId(), List.of(context.rule(Law.FLUSH_RECV_POSTED_LATE)))));
        }
        World posted = world.with(
                        qp.withRq(qp.rq().withEntries(Seq.append(qp.rq().entries(), wr))))
                .noting(context.laws().kept(Law.COMPLETION_NEEDS_MESSAGE));
        return context.allows(qp, Operation.POST_RECV) ? List.of(posted) : List.of(posted, world);
    }

    private Ruling onSrq(World world, Srq handle, @Nullable Errno refusal) {
        SrqModel srq = world.shared().srq(handle);
        int unpolled = world.qps().stream()
                .filter(qp -> handle.equals(qp.init().srq()))
                .mapToInt(qp -> qp.rq().due().size() + qp.rq().entries().size())
                .sum();
        Ruling ruling = new Admission(context.laws(), Law.SRQ_POST_ACCEPTED)
                .mustRefuse(
                        wr.sgList().size() > handle.maxSge(), Law.POST_TOO_MANY_SGES, "max_sge is " + handle.maxSge())
                .latitude(
                        !srq.resized() && srq.entries().size() >= srq.size(),
                        Law.POST_QUEUE_FULL,
                        "the SRQ holds " + srq.size() + " requests")
                .mayRefuse(srq.entries().size() + unpolled >= srq.size(), Law.POST_QUEUE_FULL)
                .mayRefuse(LocalFaults.atPost(context, world, srq.pd(), wr), QpType.RC)
                .judge(world, refusal);
        return refusal != null
                ? ruling
                : ruling.map(each ->
                        each.with(each.shared().with(handle, srq.withEntries(Seq.append(srq.entries(), wr)))));
    }
}
