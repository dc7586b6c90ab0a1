package io.qpkit.internal.kit.trace;

import io.qpkit.internal.kit.run.Evidence;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.trace.Entry;
import io.qpkit.internal.trace.Work;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts the answer that a trace has for a call in the place of the one that a run of its scenario got. */
final class TracedAnswer {
    private TracedAnswer() {}

    /** The run up to observation {@code at}; empty unless that is the call of the entry. */
    static Optional<Evidence> of(Entry entry, Evidence run, int at) {
        Observation seen = run.observations().get(at);
        Observation traced = null;
        ObservedPart part = ObservedPart.WHOLE;
        if (entry instanceof Entry.QpModified modify
                && seen instanceof Observation.QpModified made
                && made.mask().equals(modify.mask())) {
            traced = new Observation.QpModified(made.qp(), made.attr(), made.mask(), modify.refusal());
        } else if (entry instanceof Entry.Posted post) {
            traced = post(post.work(), null, seen);
        } else if (entry instanceof Entry.PostRefused refused) {
            traced = post(refused.work(), refused.refusal(), seen);
        } else if (entry instanceof Entry.QpCreated qp
                && seen instanceof Observation.QpCreated made
                && qp.refusal() != null) {
            traced = new Observation.QpCreated(made.pd(), made.attr(), new Observation.Made<>(null, qp.refusal()));
        } else if (entry instanceof Entry.AhCreated ah
                && seen instanceof Observation.AhCreated made
                && ah.refusal() != null) {
            traced = new Observation.AhCreated(made.pd(), made.attr(), new Observation.Made<>(null, ah.refusal()));
        } else if (entry instanceof Entry.Completed wc && seen instanceof Observation.Polled polled) {
            List<WcStatus> statuses = List.of(WcStatus.values());
            for (int position = polled.completions().size() - 1; position >= 0; position--) {
                Completion completion = polled.completions().get(position);
                if (completion.wrId() == wc.wrId() && statuses.indexOf(completion.status()) == wc.status()) {
                    traced = polled;
                    part = new ObservedPart.Entry(position);
                }
            }
        }
        return traced == null
                ? Optional.empty()
                : Optional.of(new Evidence(
                        run.device(), Seq.append(run.observations().subList(0, at), traced), part, run.labels()));
    }

    private static @Nullable Observation post(Work work, @Nullable Errno refusal, Observation seen) {
        if (seen instanceof Observation.SendsPosted sends && !work.isReceive()) {
            return new Observation.SendsPosted(sends.qp(), sends.chain(), refusal, 0, sends.atNs());
        }
        return seen instanceof Observation.RecvsPosted receives && work.isReceive()
                ? new Observation.RecvsPosted(receives.queue(), receives.chain(), refusal, 0)
                : null;
    }
}
