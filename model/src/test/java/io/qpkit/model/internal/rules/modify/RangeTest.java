package io.qpkit.model.internal.rules.modify;

import static io.qpkit.verbs.Errno.EINVAL;
import static io.qpkit.verbs.Mtu.MTU_1024;
import static io.qpkit.verbs.Mtu.MTU_2048;
import static io.qpkit.verbs.Mtu.MTU_256;
import static io.qpkit.verbs.QpField.DEST_QP_NUM;
import static io.qpkit.verbs.QpField.MAX_DEST_RD_ATOMIC;
import static io.qpkit.verbs.QpField.MAX_RD_ATOMIC;
import static io.qpkit.verbs.QpField.MIN_RNR_TIMER;
import static io.qpkit.verbs.QpField.PATH_MTU;
import static io.qpkit.verbs.QpField.PKEY_INDEX;
import static io.qpkit.verbs.QpField.PORT_NUM;
import static io.qpkit.verbs.QpField.RETRY_CNT;
import static io.qpkit.verbs.QpField.RNR_RETRY;
import static io.qpkit.verbs.QpField.SQ_PSN;
import static io.qpkit.verbs.QpField.TIMEOUT;
import static io.qpkit.verbs.QpState.INIT;
import static io.qpkit.verbs.QpState.RTR;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpType.RC;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a modify may set. */
class RangeTest extends RuleExamples {
    @Proves("range.port")
    void aPortIsFromOneToTheNumberOfPorts() {
        doesNotApply(() -> set(PORT_NUM, 1));
        accepts(() -> set(PORT_NUM, 2, EINVAL));
        rejects(() -> set(PORT_NUM, 2));
        rejects(() -> set(PORT_NUM, 0));
    }

    @Proves("range.pkey-index")
    void aPkeyIndexLiesWithinTheTable() {
        doesNotApply(() -> set(PKEY_INDEX, PKEYS - 1));
        accepts(() -> set(PKEY_INDEX, PKEYS, EINVAL));
        warns("accepted", () -> set(PKEY_INDEX, PKEYS));
    }

    @Proves("range.path-mtu")
    void thePathMtuIsFrom256ToMaxMtu() {
        doesNotApply(() -> set(PATH_MTU, MTU_256.code()));
        doesNotApply(() -> set(PATH_MTU, MTU_1024.code()));
        accepts(() -> set(PATH_MTU, MTU_2048.code(), EINVAL));
        warns("accepted", () -> set(PATH_MTU, MTU_2048.code()));
        warns("accepted", () -> set(PATH_MTU, 0));
    }

    @Proves("range.timeout")
    void aTimeoutIsAtMost31() {
        doesNotApply(() -> set(TIMEOUT, 31));
        accepts(() -> set(TIMEOUT, 32, EINVAL));
        warns("accepted", () -> set(TIMEOUT, 32));
    }

    @Proves("range.retry-count")
    void bothRetryCountsAreAtMost7() {
        doesNotApply(() -> set(RETRY_CNT, 7));
        accepts(() -> set(RETRY_CNT, 8, EINVAL));
        warns("accepted", () -> set(RETRY_CNT, 8));
        warns("accepted", () -> set(RNR_RETRY, 8));
    }

    @Proves("range.rnr-timer")
    void theRnrTimerIsAtMost31() {
        doesNotApply(() -> set(MIN_RNR_TIMER, 31));
        accepts(() -> set(MIN_RNR_TIMER, 32, EINVAL));
        warns("accepted", () -> set(MIN_RNR_TIMER, 32));
    }

    @Proves("range.read-depth.requester")
    void theRequestersDepthIsAtMostTheDevices() {
        doesNotApply(() -> set(MAX_RD_ATOMIC, MAX_DEPTH));
        accepts(() -> set(MAX_RD_ATOMIC, MAX_DEPTH + 1, EINVAL));
        warns("accepted", () -> set(MAX_RD_ATOMIC, MAX_DEPTH + 1));
    }

    @Proves("range.read-depth.responder")
    void theRespondersDepthIsAtMostTheDevices() {
        doesNotApply(() -> set(MAX_DEST_RD_ATOMIC, MAX_DEPTH));
        accepts(() -> set(MAX_DEST_RD_ATOMIC, MAX_DEPTH + 1, EINVAL));
        warns("accepted", () -> set(MAX_DEST_RD_ATOMIC, MAX_DEPTH + 1));
    }

    @Proves("range.dest-qp-num")
    void theDestinationQpNumberFitsIn24Bits() {
        doesNotApply(() -> set(DEST_QP_NUM, 0xffffff));
        accepts(() -> set(DEST_QP_NUM, 0x1000000, EINVAL));
        warns("accepted", () -> set(DEST_QP_NUM, 0x1000000));
    }

    @Proves("range.psn")
    void aPsnKeepsItsLow24Bits() {
        rejects(() -> set(SQ_PSN, 0x1000005, EINVAL));
        set(SQ_PSN, 0x1000005);
        accepts(() -> query(a, in(RTS).with(SQ_PSN, 5)));
        rejects(() -> query(a, in(RTS).with(SQ_PSN, 0x1000005)));
    }

    private void set(QpField field, long value) {
        set(field, value, null);
    }
    /** Brings a new RC QP up as far as the modify that sets the field, and gives that modify the value. */
    private void set(QpField field, long value, @Nullable Errno refusal) {
        pair(RC);
        for (QpState state : List.of(INIT, RTR, RTS)) {
            if (step(a, state).has(field)) {
                modify(a, step(a, state).with(field, value), refusal);
                return;
            }
            modify(a, step(a, state));
        }
    }
}
