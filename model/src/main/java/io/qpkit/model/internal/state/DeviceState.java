package io.qpkit.model.internal.state;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleHits;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.RecvWr;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One state that the device may be in, given all that has been observed.
 *
 * @param notes the rules that were applied on the way here and have not been reported yet
 * @param unknown why the rules do not say what happens from here on, if they do not
 */
public record DeviceState(
        List<QueuePair> qps,
        Shared shared,
        Memory memory,
        RuleHits notes,
        @Nullable String unknown) {
    public static final DeviceState EMPTY = new DeviceState(List.of(), Shared.EMPTY, Memory.EMPTY, RuleHits.NONE, null);

    @Override
    public int hashCode() {
        int hash = notes.hashCode() * 31 + shared.hashCode() + memory.hashCode();
        // With a small factor, a step forward in one QP would cancel a step back in the next.
        for (QueuePair qp : qps) {
            hash = hash * 0x9e3779b1 + qp.hashCode();
        }
        return hash;
    }

    public QueuePair qp(int index) {
        return qps.get(index);
    }

    public QueuePair qp(Qp handle) {
        for (QueuePair qp : qps) {
            if (qp.handle().id() == handle.id() && qp.isLive()) {
                return qp;
            }
        }
        throw new IllegalArgumentException(handle + " was not created");
    }

    public Optional<QueuePair> numbered(int qpNum) {
        return live(qp -> qp.handle().qpNum() == qpNum);
    }

    public Optional<QueuePair> live(Predicate<QueuePair> wanted) {
        for (QueuePair qp : qps) {
            if (qp.isLive() && wanted.test(qp)) {
                return Optional.of(qp);
            }
        }
        return Optional.empty();
    }

    /** The receives that a message to the QP takes from: its own or its SRQ's. One with an SRQ has its own only if a dropped message left it one. */
    public List<RecvWr> receives(QueuePair qp) {
        return qp.init().srq() == null || !qp.rq().entries().isEmpty()
                ? qp.rq().entries()
                : shared.srq(qp.init().srq()).entries();
    }

    /** Replaces the QP with that index, or adds it. */
    public DeviceState with(QueuePair qp) {
        return new DeviceState(
                qp.index() < qps.size() ? Seq.replace(qps, qp.index(), qp) : Seq.append(qps, qp),
                shared,
                memory,
                notes,
                unknown);
    }

    public DeviceState with(Shared changed) {
        return new DeviceState(qps, changed, memory, notes, unknown);
    }

    public DeviceState with(Memory changed) {
        return new DeviceState(qps, shared, changed, notes, unknown);
    }

    public DeviceState change(int index, UnaryOperator<QueuePair> change) {
        return with(change.apply(qp(index)));
    }

    public DeviceState changeLink(int index, UnaryOperator<TransportState> change) {
        return change(index, qp -> qp.with(change.apply(qp.link())));
    }

    public DeviceState raising(ExpectedEvent event) {
        return with(shared.raising(event));
    }

    public DeviceState forgetting(List<Span> spans) {
        return with(memory.forget(spans));
    }

    public DeviceState noting(RuleHit note) {
        return withNotes(notes.and(note));
    }

    /** One world, or none if the rule does not admit the outcome. */
    public List<DeviceState> taking(Optional<RuleHit> outcome) {
        return outcome.isPresent() ? List.of(noting(outcome.get())) : List.of();
    }

    public DeviceState withNotes(RuleHits changed) {
        return changed.equals(notes) ? this : new DeviceState(qps, shared, memory, changed, unknown);
    }

    public DeviceState beyondTheRules(String why) {
        return new DeviceState(qps, shared, memory, notes, why);
    }

    /** Without what cannot change the device's next moves: worlds with the same essence need not be followed apart. */
    public DeviceState essence() {
        return new DeviceState(
                Seq.map(
                        qps,
                        qp -> qp.link().lastDrop() == null
                                ? qp
                                : qp.with(qp.link().dropped(null))),
                shared.withoutOptionalEvents(),
                Memory.EMPTY,
                RuleHits.NONE,
                unknown);
    }

    /** One world that admits all that this one or the other, of the same essence, admits. */
    public DeviceState or(DeviceState other) {
        return new DeviceState(
                qps,
                shared.withOptionalEventsOf(other.shared),
                memory.sharedWith(other.memory),
                notes.filter(other.notes, true),
                unknown);
    }

    public long departures() {
        return notes.departures();
    }
}
