package io.qpkit.model.internal.rules.requester;

import static io.qpkit.verbs.QpField.DEST_QP_NUM;
import static io.qpkit.verbs.QpField.MAX_RD_ATOMIC;
import static io.qpkit.verbs.QpField.RETRY_CNT;
import static io.qpkit.verbs.QpField.RNR_RETRY;
import static io.qpkit.verbs.QpField.SQ_PSN;
import static io.qpkit.verbs.QpField.TIMEOUT;
import static io.qpkit.verbs.QpState.ERR;
import static io.qpkit.verbs.QpState.RTR;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpType.RC;
import static io.qpkit.verbs.WcStatus.RETRY_EXC_ERR;
import static io.qpkit.verbs.WcStatus.RNR_RETRY_EXC_ERR;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.SendWr;

/** An RC requester that gets no answer, or an RNR NAK. */
class RetryTest extends RuleExamples {
    /** The period of the usual timeout, 14. */
    private static final long ACK_PERIOD_NS = 4096L << 14;
    /** The period of the usual min_rnr_timer, 12. */
    private static final long RNR_PERIOD_NS = 640_000;

    @Proves("rc.rnr.waits")
    void withRnrRetry7ASendWaitsForAReceive() {
        connect(RC, with(RNR_RETRY, 7), DEFAULTS);
        post(a, send(1));
        rejects(() -> poll(a, failed(1, RNR_RETRY_EXC_ERR)));
        pollNothing(a);
        post(b, recv(2));
        accepts(() -> poll(a, sent(1)));
        rejects(() -> pollNothing(a));
    }

    @Proves("rc.timeout.zero")
    void withTimeout0AnUnansweredSendWaitsForEver() {
        sendToNobody(with(TIMEOUT, 0));
        accepts(() -> pollNothing(a));
        warns("fails", () -> poll(a, failed(1, RETRY_EXC_ERR)));
    }

    @Proves("rc.retry-count.zero")
    void withRetryCnt0AnUnansweredSendIsNotSentAgain() {
        sendToNobody(with(RETRY_CNT, 0));
        settle();
        bring(b, RTR);
        warns("repeated", () -> poll(a, written(1)));
        accepts(() -> poll(a, failed(1, RETRY_EXC_ERR)));
        ends(a, ERR, failed(1, RETRY_EXC_ERR));
    }

    @Proves("rc.retry-count.seven")
    void aRetryCntOf7RunsOut() {
        sendToNobody(with(RETRY_CNT, 7));
        accepts(() -> poll(a, failed(1, RETRY_EXC_ERR)));
        warns("waits", () -> pollNothing(a));
    }

    @Proves("rc.retry.not-early")
    void retriesRunOutNoSoonerThanTheirPeriods() {
        sendToNobody(with(RETRY_CNT, 3));
        accepts(() -> pollAfter(3 * ACK_PERIOD_NS, a, failed(1, RETRY_EXC_ERR)));
        warns("early", () -> pollAfter(3 * ACK_PERIOD_NS - 1, a, failed(1, RETRY_EXC_ERR)));
    }

    @Proves("rc.rnr.not-early")
    void rnrRetriesRunOutNoSoonerThanTheirPeriods() {
        connect(RC, with(RNR_RETRY, 3), DEFAULTS);
        post(a, send(1));
        accepts(() -> pollAfter(3 * RNR_PERIOD_NS, a, failed(1, RNR_RETRY_EXC_ERR)));
        warns("early", () -> pollAfter(3 * RNR_PERIOD_NS - 1, a, failed(1, RNR_RETRY_EXC_ERR)));
    }

    @Proves("rc.lost-answer")
    void anAtomicWhoseAnswersAreLostIsCarriedOutOnce() {
        connectLosingAnswers(DEFAULTS);
        store(REMOTE, 10);
        post(a, increment(1));
        poll(a, failed(1, RETRY_EXC_ERR));
        accepts(() -> memory(REMOTE, 11));
        rejects(() -> memory(REMOTE, 12));
    }

    @Proves("rc.read-depth")
    void noMoreAtomicsAreUnansweredThanMaxRdAtomic() {
        connectLosingAnswers(with(MAX_RD_ATOMIC, 1));
        store(REMOTE + 8, 10);
        post(a, increment(1), increment(2).withRemote(new SendWr.Remote(REMOTE + 8, REMOTE_KEY, 1, 0)));
        poll(a, failed(1, RETRY_EXC_ERR), flushed(2));
        accepts(() -> memory(REMOTE + 8, 10));
        rejects(() -> memory(REMOTE + 8, 11));
    }

    @Proves("fault.rc.retries")
    void anUnansweredRequestFailsWithRetryExcErr() {
        sendToNobody(DEFAULTS);
        accepts(() -> ends(a, ERR, failed(1, RETRY_EXC_ERR)));
        rejects(() -> pollNothing(a));
        rejects(() -> ends(a, RTS, failed(1, RETRY_EXC_ERR)));
    }

    @Proves("fault.rc.psn-ahead")
    void aRequestAheadOfThePsnFailsAndIsNotCarriedOut() {
        connect(RC, with(SQ_PSN, PSN + 1), DEFAULTS);
        post(b, recv(1));
        post(a, send(2));
        accepts(() -> ends(a, ERR, failed(2, RETRY_EXC_ERR)));
        rejects(() -> poll(a, sent(2)));
        rejects(() -> poll(b, received(1)));
    }

    @Proves("fault.rc.rnr-retries")
    void aSendThatFindsNoReceiveFailsWhenItsRnrRetriesRunOut() {
        connect(RC, with(RNR_RETRY, 6), DEFAULTS);
        post(a, send(1));
        accepts(() -> ends(a, ERR, failed(1, RNR_RETRY_EXC_ERR)));
        rejects(() -> pollNothing(a));
        rejects(() -> poll(a, failed(1, RETRY_EXC_ERR)));
    }

    /** Posts write 1 to a peer in RESET. */
    private void sendToNobody(QpAttr values) {
        pair(RC);
        bring(a, RTS, values);
        post(a, write(1));
    }
    /** The responder answers to a third QP, which is in RESET. */
    private void connectLosingAnswers(QpAttr values) {
        connect(RC, values, with(DEST_QP_NUM, create(qp(RC)).qpNum()));
    }
}
