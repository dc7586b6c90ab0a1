package io.qpkit.model.internal.rules.memory;

import static io.qpkit.verbs.QpState.ERR;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpState.SQD;
import static io.qpkit.verbs.QpType.RC;
import static io.qpkit.verbs.WcStatus.LOC_PROT_ERR;
import static io.qpkit.verbs.WcStatus.LOC_QP_OP_ERR;
import static io.qpkit.verbs.WcStatus.REM_ACCESS_ERR;
import static io.qpkit.verbs.WrOpcode.LOCAL_INV;
import static io.qpkit.verbs.WrOpcode.REG_MR;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.WcOpcode;
import java.util.Set;

/** Regions that change under a QP. */
class RegionTest extends RuleExamples {
    private static final long FAST = 0x30000;
    private static final int FAST_KEY = 0x301;

    @Proves("mr.register")
    void aRegionAnswersToTheKeyThatRegMrGaveIt() {
        connect(RC);
        post(a, regMr(1));
        rejects(() -> poll(a, failed(1, LOC_PROT_ERR)));
        poll(a, done(1, WcOpcode.REG_MR, 0));
        post(a, writeToFastRegion(2));
        accepts(() -> poll(a, written(2)));
        rejectsUnder("ops.send.processed", () -> poll(a, failed(2, REM_ACCESS_ERR)));
    }

    @Proves("mr.invalidate")
    void anInvalidatedRegionAnswersToNoKeyAndMayBeInvalidatedAgain() {
        connect(RC);
        post(a, regMr(1), localInv(2), localInv(3));
        poll(a, done(1, WcOpcode.REG_MR, 0), done(2, WcOpcode.LOCAL_INV, 0));
        rejects(() -> poll(a, failed(3, LOC_PROT_ERR)));
        poll(a, done(3, WcOpcode.LOCAL_INV, 0));
        post(a, writeToFastRegion(4));
        accepts(() -> poll(a, failed(4, REM_ACCESS_ERR)));
        rejects(() -> poll(a, written(4)));
    }

    @Proves("mr.deregistered-in-use")
    void deregisteringUnderARequestLeavesTheQpOrStopsIt() {
        connect(RC);
        modify(a, SQD);
        query(a, SQD);
        post(a, write(1));
        destroy(remoteRegion);
        records("kept", () -> query(b, RTS));
        records("err", () -> query(b, ERR));
        modify(a, RTS);
        rejectsUnder("fault.rc.rkey", () -> poll(a, written(1)));
    }

    @Proves("mr.deregistered-in-use")
    void aSendThatHadLeftMayArriveWithTheBytesFromBefore() {
        connect(RC);
        post(a, send(1));
        pollNothing(a);
        destroy(localRegion);
        store(LOCAL, "late");
        post(b, recv(2));
        records("err", () -> poll(a, flushed(1)));
        records("kept", () -> poll(a, failed(1, LOC_PROT_ERR)));
        rejectsUnder("fault.rc.send-lkey", () -> poll(a, failed(1, LOC_QP_OP_ERR)));
        records("kept", () -> {
            poll(a, sent(1));
            memory(REMOTE, "ping");
        });
        poll(a, sent(1));
        rejectsUnder("data.send", () -> memory(REMOTE, "late"));
    }

    private SendWr regMr(long wrId) {
        Mr fast = register(FAST, FAST_KEY - 1, Set.of(), true);
        return request(wrId, REG_MR).withReg(new SendWr.Registration(fast, FAST_KEY, ALL_ACCESS));
    }

    private static SendWr localInv(long wrId) {
        return request(wrId, LOCAL_INV).withInvalidateRkey(FAST_KEY);
    }

    private static SendWr writeToFastRegion(long wrId) {
        return write(wrId).withRemote(new SendWr.Remote(FAST, FAST_KEY));
    }
}
