package io.qpkit.model.internal.rules.event;

import static io.qpkit.verbs.EventType.CQ_ERR;
import static io.qpkit.verbs.QpState.ERR;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpType.RC;
import static io.qpkit.verbs.SendFlag.SOLICITED;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.QpInitAttr;

/** Overruns and completion notification. */
class CqTest extends RuleExamples {
    @Proves("cq.overrun")
    void aCompletionThatFindsItsCqFullRaisesCqErr() {
        connectWithCqOfOne();
        post(a, write(1));
        rejectsUnder("event.has-cause", () -> events(cq(a), CQ_ERR));
        post(a, write(2), write(3));
        accepts(() -> events(cq(a), CQ_ERR));
        rejects(() -> noEvents());
    }

    @Proves("cq.overrun.stops-qp")
    void aQpThatLosesACompletionEntersErr() {
        connectWithCqOfOne();
        post(a, write(1), write(2), write(3));
        accepts(() -> query(a, ERR));
        warns("ignored", () -> query(a, RTS));
    }

    @Proves("cq.notify.next")
    void anArmedCqNotifiesAtTheNextCompletion() {
        connect(RC);
        arm(cq(a));
        post(a, write(1));
        accepts(() -> notified(cq(a)));
        rejects(() -> noEvents());
    }

    @Proves("cq.notify.solicited")
    void aCqArmedForSolicitedNotifiesAtASolicitedMessage() {
        connect(RC);
        armForSolicited(cq(b));
        post(b, recv(1));
        post(a, flagged(SOLICITED, send(2)));
        accepts(() -> notified(cq(b)));
        rejects(() -> noEvents());
    }

    @Proves("cq.notify.error")
    void aFailedCompletionCountsAsSolicited() {
        connect(RC);
        armForSolicited(cq(a));
        post(a, badLkey(send(1)));
        accepts(() -> notified(cq(a)));
        warns("missing", () -> noEvents());
    }

    @Proves("cq.notify.armed")
    void aCqNotifiesOnlyWhenArmedForThatCompletionAndOnce() {
        connect(RC);
        arm(cq(a));
        armForSolicited(cq(b));
        post(b, recv(1), recv(2));
        post(a, send(3), send(4));
        accepts(() -> notified(cq(a)));
        rejects(() -> notified(cq(a), cq(a)));
        rejects(() -> notified(cq(a), cq(b)));
    }

    /** Some CQs have a spare entry, so only the third completion is surely lost. */
    private void connectWithCqOfOne() {
        Cq small = createCq(1);
        connect(new QpInitAttr(RC, small, small, null, CAP, false, 1), qp(RC));
    }
}
