package io.qpkit.model.internal.rules.srq;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.model.internal.rules.Admission;
import io.qpkit.model.internal.rules.Capacity;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.SharedReceiveQueue;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.SrqAttr;
import java.util.List;

/** Judges the modify and the query of a shared receive queue. */
public final class SrqCalls {
    private final DeviceState state;
    private final Observation.SrqModified call;
    private final SharedReceiveQueue srq;
    private final Admission admission;
    private final boolean resizes;
    private final int size;
    private final int limit;

    /** {@code srq.modify.accepted}: a modify that no rule below refuses succeeds. */
    public SrqCalls(DeviceState state, Observation.SrqModified call) {
        this.state = state;
        this.call = call;
        this.srq = state.shared().srq(call.srq());
        this.admission = new Admission(state, RuleId.SRQ_MODIFY_ACCEPTED);
        this.resizes = call.maxWr().isPresent();
        this.size = call.maxWr().orElse(srq.size());
        this.limit = call.limit().orElse(srq.limit());
    }

    public Admission admission() {
        refused();
        if (resizes) {
            new Capacity("max_wr", size, Limit.MAX_SRQ_WR).atLimit(admission, state.device());
        }
        tight();
        return admission;
    }

    public List<DeviceState> modify() {
        DeviceState judged = admission().judge(call.refusal());
        if (call.refusal() != null) {
            return List.of(judged);
        }
        DeviceState stored =
                judged.with(judged.shared().with(call.srq(), (resizes ? srq.resizedTo(size) : srq).withLimit(limit)));
        // Hardware that is armed below its limit need not wait for a message. A wrongly accepted modify may have done
        // nothing.
        List<DeviceState> states = List.of(stored, SrqReceives.limit(stored, call.srq()));
        return judged.isViolated() ? Seq.append(states, judged) : states;
    }

    /** {@code srq.modify.refused} */
    private void refused() {
        int most = state.device().limit(Limit.MAX_SRQ_WR);
        if (resizes && Integer.compareUnsigned(size, most) > 0) {
            admission.mustRefuse(RuleId.SRQ_MODIFY_REFUSED, "max_wr is over the limit of " + most);
        }
        if (call.limit().isPresent() && Integer.compareUnsigned(limit, resizes || srq.resized() ? most : size) > 0) {
            admission.mustRefuse(RuleId.SRQ_MODIFY_REFUSED, "srq_limit is above the size");
        }
    }

    /** {@code srq.modify.tight} */
    private void tight() {
        if (limit >= size || (resizes && size < srq.entries().size())) {
            admission.shouldRefuse(RuleId.SRQ_MODIFY_TIGHT, "it leaves no room");
        }
    }

    /** {@code srq.query}: the size is at least what was promised, and the limit is what was set or, once reached, 0. */
    public static List<DeviceState> query(DeviceState state, Observation.SrqQueried queried) {
        SharedReceiveQueue srq = state.shared().srq(queried.srq());
        SrqAttr answer = queried.attr();
        DeviceState judged = state.check(
                        RuleId.SRQ_QUERY,
                        answer.maxWr() >= srq.size(),
                        rule -> Violation.of(rule, "max_wr of at least " + srq.size()))
                .check(
                        RuleId.SRQ_QUERY,
                        answer.srqLimit() == srq.limit(),
                        rule -> Violation.of(rule, "srq_limit=" + srq.limit()).mendable(srq.limit() == 0));
        DeviceState reported = judged.with(judged.shared()
                .with(queried.srq(), srq.reportedAs(answer.maxWr()).withLimit(answer.srqLimit())));
        return judged.isViolated() ? List.of(judged, reported) : List.of(reported);
    }
}
