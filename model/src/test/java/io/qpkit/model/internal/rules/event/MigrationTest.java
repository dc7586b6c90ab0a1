package io.qpkit.model.internal.rules.event;

import static io.qpkit.verbs.Errno.EINVAL;
import static io.qpkit.verbs.EventType.PATH_MIG;
import static io.qpkit.verbs.MigState.ARMED;
import static io.qpkit.verbs.MigState.MIGRATED;
import static io.qpkit.verbs.MigState.REARM;
import static io.qpkit.verbs.QpField.PATH_MIG_STATE;
import static io.qpkit.verbs.QpState.ERR;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpType.RC;
import static io.qpkit.verbs.WcStatus.RETRY_EXC_ERR;

import io.qpkit.model.internal.rules.Proves;
import io.qpkit.model.internal.rules.RuleExamples;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;

/** Path migration, which only InfiniBand has. */
class MigrationTest extends RuleExamples {
    @Proves("migration.modify")
    void aMigrationStateOutOfOrderIsAcceptedOrRefused() {
        openInfiniBand();
        connect(RC);
        records("accepted", () -> modify(a, migration(ARMED)));
        records("refused", () -> modify(a, migration(ARMED), EINVAL));
        rejectsUnder("transition.accepted", () -> modify(a, migration(REARM), EINVAL));
    }

    @Proves("migration.state")
    void aQpStaysInRearmWhileItsPeerHasNotRearmed() {
        openInfiniBand();
        connect(RC);
        modify(a, migration(REARM));
        post(a, write(1));
        accepts(() -> query(a, REARM));
        rejects(() -> query(a, ARMED));
        rejects(() -> query(a, MIGRATED));
    }

    @Proves("migration.arms")
    void aPacketFromARearmedPeerArmsAQpInRearm() {
        rearmBoth();
        post(a, write(1));
        accepts(() -> query(b, ARMED));
        warns("ignored", () -> query(b, REARM));
    }

    @Proves("migration.follows")
    void anArmedQpFollowsItsMigratedPeer() {
        armBoth();
        modify(a, with(PATH_MIG_STATE, MIGRATED.code()));
        post(a, write(2));
        accepts(() -> events(b, PATH_MIG));
        rejects(() -> noEvents());
        rejectsUnder("migration.state", () -> query(b, ARMED));
    }

    @Proves("migration.fail-over")
    void anArmedQpMigratesWhenItsRetriesRunOut() {
        armBoth();
        modify(b, ERR);
        post(a, write(2));
        accepts(() -> events(a, PATH_MIG));
        warns("missing", () -> noEvents());
    }

    @Proves("migration.fail-over.retries")
    void aQpThatFailsOverHasAllItsRetriesAgain() {
        long sixRetriesNs = 6 * (4096L << 14);
        armBoth();
        modify(b, ERR);
        post(a, write(2));
        events(a, PATH_MIG);
        accepts(() -> pollAfter(2 * sixRetriesNs, a, failed(2, RETRY_EXC_ERR)));
        warns("early", () -> pollAfter(2 * sixRetriesNs - 1, a, failed(2, RETRY_EXC_ERR)));
    }

    @Proves("migration.local-event")
    void anArmedQpThatIsSetToMigratedMayRaisePathMig() {
        armBoth();
        modify(a, with(PATH_MIG_STATE, MIGRATED.code()));
        records("raised", () -> events(a, PATH_MIG));
        records("missing", () -> noEvents());
        rejectsUnder("migration.state", () -> query(a, ARMED));
    }

    private static QpAttr migration(MigState state) {
        return withAlternatePath(with(PATH_MIG_STATE, state.code()));
    }

    private void query(Qp qp, MigState state) {
        query(qp, in(RTS).with(PATH_MIG_STATE, state.code()));
    }

    private void rearmBoth() {
        openInfiniBand();
        connect(RC);
        modify(a, migration(REARM));
        modify(b, migration(REARM));
    }

    private void armBoth() {
        rearmBoth();
        post(a, write(1));
        poll(a, written(1));
        query(a, ARMED);
        query(b, ARMED);
    }
}
