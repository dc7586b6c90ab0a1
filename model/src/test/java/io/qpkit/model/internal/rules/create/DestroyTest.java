package io.qpkit.model.internal.rules.create;

import static io.qpkit.verbs.Errno.EBUSY;
import static io.qpkit.verbs.QpType.RC;
import static io.qpkit.verbs.QpType.UD;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.Srq;

/** Destroying objects. */
class DestroyTest extends RuleExamples {
    @Proves("destroy.accepted")
    void aQpIsDestroyedEvenWithOutstandingRequests() {
        connect(RC);
        post(a, recv(1));
        accepts(() -> destroy(a));
        rejects(() -> destroy(a, EBUSY));
    }

    @Proves("destroy.in-use")
    void anObjectThatAQpUsesIsNotDestroyed() {
        Srq srq = createSrq(4);
        Qp user = create(qp(RC, srq));
        accepts(() -> destroy(cq(user), EBUSY));
        rejects(() -> destroy(cq(user)));
        rejects(() -> destroy(srq));
        rejects(() -> destroy(pd));
    }

    @Proves("destroy.attached")
    void aQpInAMulticastGroupIsNotDestroyed() {
        pair(UD);
        attach(a, GROUP);
        accepts(() -> destroy(a, EBUSY));
        rejects(() -> destroy(a));
    }

    @Proves("destroy.discards")
    void theRequestsOfADestroyedQpDoNotComplete() {
        connect(RC);
        post(a, recv(1));
        destroy(a);
        accepts(() -> pollNothing(a));
        rejects(() -> poll(a, flushed(1)));
    }
}
