package io.qpkit.model.internal.rules.responder;

import static io.qpkit.verbs.QpField.RQ_PSN;
import static io.qpkit.verbs.QpField.SQ_PSN;
import static io.qpkit.verbs.QpState.RESET;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpType.RC;
import static io.qpkit.verbs.WcStatus.REM_ACCESS_ERR;
import static io.qpkit.verbs.WcStatus.RETRY_EXC_ERR;
import static io.qpkit.verbs.WrOpcode.SEND;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WcOpcode;

/** Requests whose PSN the responder has passed. A requester that is reset starts again at its first PSN. */
class DuplicateTest extends RuleExamples {
    @Proves("rc.duplicate")
    void aRepeatedSendIsAcknowledgedAndNotCarriedOut() {
        connect(RC, with(SQ_PSN, PSN - 1), DEFAULTS);
        post(b, recv(1));
        post(a, send(2));
        accepts(() -> poll(a, sent(2)));
        rejects(() -> poll(a, failed(2, RETRY_EXC_ERR)));
        rejects(() -> poll(b, received(1)));
    }

    @Proves("rc.duplicate")
    void aRepeatedWriteWritesNothing() {
        connect(RC, with(SQ_PSN, PSN - 1), DEFAULTS);
        post(a, write(1));
        accepts(() -> memory(REMOTE, "...."));
        rejects(() -> memory(REMOTE, "ping"));
    }

    @Proves("rc.duplicate.read")
    void aRepeatedReadIsAnsweredAgain() {
        completeAndRewind(read(1), fetched(1));
        post(a, read(2));
        accepts(() -> poll(a, fetched(2)));
        rejects(() -> poll(a, failed(2, RETRY_EXC_ERR)));
    }

    @Proves("rc.duplicate.revoked-read")
    void aRepeatedReadOfADeregisteredRegionFailsOrGetsNoAnswer() {
        completeAndRewind(read(1), fetched(1));
        destroy(remoteRegion);
        post(a, read(2));
        records("refused", () -> poll(a, failed(2, REM_ACCESS_ERR)));
        records("dropped", () -> poll(a, failed(2, RETRY_EXC_ERR)));
        rejects(() -> poll(a, fetched(2)));
    }

    @Proves("rc.duplicate.atomic")
    void aRepeatedAtomicGetsTheFirstResultAndIsNotCarriedOut() {
        store(REMOTE, 10);
        completeAndRewind(increment(1), incremented(1));
        post(a, increment(2));
        accepts(() -> memory(LOCAL, 10));
        rejects(() -> memory(LOCAL, 11));
        rejects(() -> memory(REMOTE, 12));
    }

    @Proves("rc.duplicate.unknown-atomic")
    void anAtomicBehindThePsnThatRepeatsNoneGetsNoAnswer() {
        connect(RC, with(SQ_PSN, PSN - 1), DEFAULTS);
        post(a, increment(1));
        accepts(() -> poll(a, failed(1, RETRY_EXC_ERR)));
        warns("answered", () -> poll(a, incremented(1)));
    }

    @Proves("rc.psn.wraps")
    void psnsCountOnFromTheLastToZeroWithinAMessage() {
        connect(RC, with(SQ_PSN, 0xffffff), with(RQ_PSN, 0xffffff));
        post(b, recv(1, remote(0, 2048)));
        post(a, request(2, SEND, local(0, 2048)));
        accepts(() -> poll(b, done(1, WcOpcode.RECV, 2048)));
        rejects(() -> pollNothing(b));
        rejects(() -> poll(a, failed(2, RETRY_EXC_ERR)));
    }

    private void completeAndRewind(SendWr first, Completion completion) {
        connect(RC);
        post(a, first);
        poll(a, completion);
        modify(a, RESET);
        bring(a, RTS);
    }
}
