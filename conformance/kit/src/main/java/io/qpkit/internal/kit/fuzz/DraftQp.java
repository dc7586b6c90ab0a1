package io.qpkit.internal.kit.fuzz;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Naming;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;

/** A QP of a random scenario, and what the steps so far have probably made of it. The model knows better. */
final class DraftQp {
    enum Health {
        /** It and its peer can exchange messages. */
        CONNECTED,
        /** Posts will probably be flushed, held or dropped. */
        IMPAIRED,
        /** The two ends no longer agree on their PSNs, and the rules say little of what traffic then does. */
        OUT_OF_STEP
    }

    final Step creation;
    DraftQp peer = this;
    Health health = Health.OUT_OF_STEP;
    boolean used;
    boolean attached;
    int unpolled;

    DraftQp(Step creation) {
        this.creation = creation;
    }

    String name() {
        return creation.subject();
    }

    QpType type() {
        return creation.get(Keys.TYPE, QpType.RC);
    }

    Step step(Verb verb) {
        return Step.of(verb, name());
    }

    Step to(Verb verb, QpState state) {
        return step(verb).with(Keys.TO, state);
    }

    /** A post to the queue that its messages take from. */
    Step receive() {
        return creation.find(Keys.SRQ)
                .map(srq -> Step.of(Verb.POST_SRQ_RECV, srq))
                .orElse(step(Verb.POST_RECV));
    }

    Step pollSends() {
        return Step.of(Verb.POLL, Naming.sendCq(creation));
    }

    Step pollReceives() {
        return Step.of(Verb.POLL, Naming.recvCq(creation));
    }

    /** A legal value that is not the one of the set-up. */
    long unusual(QpField field) {
        if (field == QpField.QKEY) {
            return type() == QpType.GSI ? 0x80010000L : 7;
        }
        return field == QpField.QP_ACCESS_FLAGS ? Access.REMOTE_READ.bit() : field == QpField.RNR_RETRY ? 2 : 15;
    }

    /** Both ends get worse, never better. */
    void degrade(Health worse) {
        health = health.compareTo(worse) < 0 ? worse : health;
        peer.health = health;
    }
}
