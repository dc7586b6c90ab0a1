package io.qpkit.model.internal.rules.event;

import static io.qpkit.verbs.Errno.EINVAL;
import static io.qpkit.verbs.EventType.SQ_DRAINED;
import static io.qpkit.verbs.QpField.EN_SQD_ASYNC_NOTIFY;
import static io.qpkit.verbs.QpState.ERR;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpState.SQD;
import static io.qpkit.verbs.QpType.RC;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;

/** Draining the send queue in SQD. */
class DrainTest extends RuleExamples {
    @Proves("sqd.drains")
    void sqDrainingIsClearOnceTheStartedSendsHaveCompleted() {
        connect(RC);
        post(a, write(1));
        modify(a, SQD);
        poll(a, written(1));
        accepts(() -> query(a, in(SQD).withSqDraining(false)));
        rejects(() -> query(a, in(SQD).withSqDraining(true)));
    }

    @Proves("sqd.drains")
    void sqDrainingIsSetWhileAStartedSendIsUnfinished() {
        connect(RC);
        post(a, send(1));
        modify(a, SQD);
        accepts(() -> query(a, in(SQD).withSqDraining(true)));
        query(a, in(SQD).withSqDraining(true));
        rejects(() -> query(a, in(SQD).withSqDraining(false)));
        rejects(() -> events(a, SQ_DRAINED));
    }

    @Proves("sqd.retrying-send")
    void aSendThatIsBeingRetriedGoesOnInSqd() {
        connect(RC);
        post(a, send(1));
        pollNothing(a);
        modify(a, SQD);
        post(b, recv(2));
        accepts(() -> poll(a, sent(1)));
        warns("waits", () -> pollNothing(a));
    }

    @Proves("sqd.drained-event")
    void aQpThatAskedForItRaisesSqDrainedOnce() {
        connect(RC);
        modify(a, to(SQD).with(EN_SQD_ASYNC_NOTIFY, 1));
        accepts(() -> events(a, SQ_DRAINED));
        warns("missing", () -> noEvents());
        rejectsUnder("event.has-cause", () -> events(a, SQ_DRAINED, SQ_DRAINED));
    }

    @Proves("sqd.drained-event.unasked")
    void aQpThatDidNotAskMayRaiseSqDrained() {
        connect(RC);
        rejectsUnder("event.has-cause", () -> events(a, SQ_DRAINED));
        modify(a, SQD);
        records("raised", () -> events(a, SQ_DRAINED));
        records("missing", () -> noEvents());
    }

    @Proves("sqd.modify-while-draining")
    void aDrainingQpMayRefuseAnyStateButErr() {
        connect(RC);
        post(a, send(1));
        modify(a, SQD);
        query(a, in(SQD).withSqDraining(true));
        records("accepted", () -> modify(a, RTS));
        records("refused", () -> modify(a, to(RTS), EINVAL));
        rejectsUnder("transition.accepted", () -> modify(a, to(ERR), EINVAL));
    }

    @Proves("sqd.resumes")
    void sendsThatWaitedInSqdRunBackInRts() {
        connect(RC);
        modify(a, SQD);
        query(a, SQD);
        post(a, write(1), write(2));
        modify(a, RTS);
        accepts(() -> poll(a, written(1), written(2)));
        rejects(() -> pollNothing(a));
    }
}
