package io.qpkit.model.internal.rules.completion;

import static io.qpkit.verbs.Errno.EINVAL;
import static io.qpkit.verbs.QpType.RC;
import static io.qpkit.verbs.QpType.UD;
import static io.qpkit.verbs.WcFlag.GRH;
import static io.qpkit.verbs.WcFlag.WITH_IMM;
import static io.qpkit.verbs.WrOpcode.SEND;
import static io.qpkit.verbs.WrOpcode.SEND_WITH_IMM;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.WcOpcode;
import io.qpkit.verbs.WcStatus;
import java.util.Set;

/** Which completions come, and what they hold. */
class CompletionTest extends RuleExamples {
    @Proves("completion.posted")
    void aCompletionCarriesTheIdOfAPostedRequest() {
        connect(RC);
        post(a, write(1));
        accepts(() -> poll(a, written(1)));
        rejects(() -> poll(a, written(2)));
    }

    @Proves("completion.once")
    void aRequestCompletesAtMostOnce() {
        connect(RC);
        post(a, write(1));
        accepts(() -> poll(a, written(1)));
        rejects(() -> poll(a, written(1), written(1)));
    }

    @Proves("completion.in-order")
    void aQueueCompletesInTheOrderOfPosting() {
        connect(RC);
        post(a, write(1), write(2));
        settle();
        accepts(() -> poll(a, written(1), written(2)));
        rejects(() -> poll(a, written(2), written(1)));
    }

    @Proves("completion.own-cq")
    void aCompletionGoesToItsOwnCqWithItsOwnQpNumber() {
        connect(RC);
        post(a, write(1));
        accepts(() -> poll(cq(a), a.qpNum(), written(1)));
        rejects(() -> poll(cq(b), a.qpNum(), written(1)));
        rejects(() -> poll(cq(a), b.qpNum(), written(1)));
    }

    @Proves("completion.unsignaled")
    void anUnsignaledSendThatSucceedsHasNoCompletion() {
        connect(RC);
        post(a, unsignaled(write(1)), write(2));
        accepts(() -> poll(a, written(2)));
        rejects(() -> poll(a, written(1), written(2)));
    }

    @Proves("completion.unsignaled")
    void withSqSigAllAnUnsignaledSendHasACompletion() {
        Cq cq = createCq(16);
        connect(qp(RC), new QpInitAttr(RC, cq, cq, null, CAP, true, 1));
        post(a, unsignaled(write(1)));
        post(b, unsignaled(write(2)));
        poll(b, written(2));
        accepts(() -> pollNothing(a));
        rejects(() -> poll(a, written(1)));
    }

    @Proves("completion.needs-message")
    void aReceiveStaysPostedWithoutAMessage() {
        connect(RC);
        post(b, recv(1));
        accepts(() -> pollNothing(b));
        rejects(() -> poll(b, received(1)));
        rejects(() -> poll(b, flushed(1)));
    }

    @Proves("completion.opcode")
    void aCompletionHasTheOpcodeOfTheWork() {
        connect(RC);
        post(a, write(1));
        accepts(() -> poll(a, done(1, WcOpcode.RDMA_WRITE, 0)));
        rejects(() -> poll(a, done(1, WcOpcode.SEND, 0)));
    }

    @Proves("completion.byte-len")
    void byteLenIsTheLengthOfTheMessageAndNotOfTheBuffer() {
        connect(RC);
        post(b, recv(1, remote(0, 64)));
        post(a, request(2, SEND, local(0, 4)));
        accepts(() -> poll(b, done(1, WcOpcode.RECV, 4)));
        rejects(() -> poll(b, done(1, WcOpcode.RECV, 64)));
    }

    @Proves("completion.byte-len")
    void byteLenOfADatagramCountsItsGrh() {
        connect(UD);
        post(b, recv(1));
        post(a, datagram(2));
        accepts(() -> poll(b, receivedFrom(a, 1)));
        rejects(() ->
                poll(b, new Completion(1, WcStatus.SUCCESS, b.qpNum(), WcOpcode.RECV, 4, Set.of(GRH), 0, a.qpNum())));
    }

    @Proves("completion.immediate")
    void aReceiveHasImmediateDataExactlyWhenTheMessageHad() {
        connect(RC);
        post(b, recv(1), recv(2));
        post(a, request(3, SEND_WITH_IMM, local(0, 4)).withImmData(42), send(4));
        accepts(() -> poll(b, received(1, WITH_IMM, 42), received(2)));
        rejects(() -> poll(b, received(1)));
        rejects(() -> poll(b, received(1, WITH_IMM, 43)));
        rejects(() -> poll(b, received(1, WITH_IMM, 42), received(2, WITH_IMM, 42)));
    }

    @Proves("completion.sender-immediate-flag")
    void theSendersCompletionMayHaveWithImm() {
        connect(RC);
        post(b, recv(1));
        post(a, request(2, SEND_WITH_IMM, local(0, 4)));
        records("clear", () -> poll(a, done(2, WcOpcode.SEND, 0)));
        records("set", () -> poll(a, done(2, WcOpcode.SEND, 0, WITH_IMM)));
        rejectsUnder("completion.immediate", () -> poll(b, received(1)));
    }

    @Proves("completion.connected-grh-flag")
    void aConnectedReceiveMayHaveTheGrhFlagButHoldsNoGrh() {
        connect(RC);
        post(b, recv(1));
        post(a, send(2));
        records("clear", () -> poll(b, done(1, WcOpcode.RECV, 4)));
        records("set", () -> poll(b, done(1, WcOpcode.RECV, 4, GRH)));
        rejectsUnder("completion.byte-len", () -> poll(b, done(1, WcOpcode.RECV, 44, GRH)));
    }

    @Proves("device.answers")
    void aPollOfASoundCqSucceeds() {
        connect(RC);
        accepts(() -> pollNothing(a));
        rejects(() -> poll(a, EINVAL));
    }
}
