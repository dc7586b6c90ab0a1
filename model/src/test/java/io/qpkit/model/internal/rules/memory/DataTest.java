package io.qpkit.model.internal.rules.memory;

import static io.qpkit.verbs.QpType.RC;
import static io.qpkit.verbs.SendFlag.FENCE;
import static io.qpkit.verbs.SendFlag.INLINE;
import static io.qpkit.verbs.WrOpcode.ATOMIC_CMP_AND_SWP;
import static io.qpkit.verbs.WrOpcode.SEND;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WcOpcode;

/** The bytes that a request delivers. */
class DataTest extends RuleExamples {
    @Proves("data.send")
    void theGatherListArrivesInTheScatterList() {
        connect(RC);
        post(b, recv(1, remote(0, 1), remote(4, 8)));
        post(a, request(2, SEND, local(2, 2), local(0, 2)));
        accepts(() -> memory(REMOTE, "n...gpi."));
        rejects(() -> memory(REMOTE, "p...ing."));
    }

    @Proves("data.write")
    void aWritePutsItsBytesAtTheRemoteAddress() {
        connect(RC);
        post(a, write(1));
        accepts(() -> memory(REMOTE, "ping"));
        rejects(() -> memory(REMOTE, "pin."));
    }

    @Proves("data.read")
    void aReadFetchesTheRemoteBytes() {
        connect(RC);
        store(REMOTE, "pong");
        post(a, read(1));
        accepts(() -> memory(LOCAL, "pong"));
        rejects(() -> memory(LOCAL, "ping"));
    }

    @Proves("data.atomic")
    void anAtomicChangesTheWordOnceAndReturnsTheOldValue() {
        connect(RC);
        store(REMOTE, 10);
        post(a, increment(1));
        accepts(() -> memory(REMOTE, 11));
        accepts(() -> memory(LOCAL, 10));
        rejects(() -> memory(REMOTE, 12));
        rejects(() -> memory(LOCAL, 11));
    }

    @Proves("data.atomic")
    void aCompareAndSwapSwapsOnlyAnEqualWord() {
        connect(RC);
        store(REMOTE, 10);
        SendWr swap = request(1, ATOMIC_CMP_AND_SWP, local(0, 8));
        post(a, swap.withRemote(new SendWr.Remote(REMOTE, REMOTE_KEY, 9, 77)));
        rejects(() -> memory(REMOTE, 77));
        poll(a, done(1, WcOpcode.COMP_SWAP, 8));
        post(a, swap.withRemote(new SendWr.Remote(REMOTE, REMOTE_KEY, 10, 77)));
        accepts(() -> memory(REMOTE, 77));
        rejects(() -> memory(REMOTE, 10));
    }

    @Proves("data.inline")
    void anInlineSendDeliversTheBytesOfThePostWhateverItsLkey() {
        connect(qp(RC, new QpCap(4, 4, 2, 2, 16)), qp(RC));
        post(a, flagged(INLINE, badLkey(send(1))));
        store(LOCAL, "late");
        post(b, recv(2));
        accepts(() -> memory(REMOTE, "ping"));
        rejects(() -> memory(REMOTE, "late"));
    }

    @Proves("data.fence")
    void aFencedSendCarriesWhatTheReadAheadOfItFetched() {
        connect(RC);
        store(REMOTE, "pong");
        post(b, recv(1, remote(64, 4)));
        post(a, read(2), flagged(FENCE, send(3)));
        accepts(() -> memory(REMOTE + 64, "pong"));
        rejects(() -> memory(REMOTE + 64, "ping"));
    }

    @Proves("data.untouched")
    void theByteAfterAWriteIsUntouched() {
        connect(RC);
        post(a, write(1));
        accepts(() -> memory(REMOTE, "ping."));
        rejects(() -> memory(REMOTE, "ping!"));
    }
}
