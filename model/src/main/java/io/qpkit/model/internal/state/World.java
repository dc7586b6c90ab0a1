package io.qpkit.model.internal.state;

import io.qpkit.model.internal.law.Note;
import io.qpkit.model.internal.law.Notes;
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
public record World(
        List<QpModel> qps,
        Shared shared,
        Memory memory,
        Notes notes,
        @Nullable String unknown) {
    public static final World EMPTY = new World(List.of(), Shared.EMPTY, Memory.EMPTY, Notes.NONE, null);

    @Override
    public int hashCode() {
        int hash = notes.hashCode() * 31 + shared.hashCode() + memory.hashCode();
        // With a small factor, a step forward in one QP would cancel a step back in the next.
        for (QpModel qp : qps) {
            hash = hash * 0x9e3779b1 + qp.hashCode();
        }
        return hash;
    }

    public QpModel qp(int index) {
        return qps.get(index);
    }

    public QpModel qp(Qp handle) {
        for (QpModel qp : qps) {
            if (qp.handle().id() == handle.id() && qp.isLive()) {
                return qp;
            }
        }
        throw new IllegalArgumentException(handle + " was not created");
    }

    public Optional<QpModel> numbered(int qpNum) {
        return live(qp -> qp.handle().qpNum() == qpNum);
    }

    public Optional<QpModel> live(Predicate<QpModel> wanted) {
        for (QpModel qp : qps) {
            if (qp.isLive() && wanted.test(qp)) {
                return Optional.of(qp);
            }
        }
        return Optional.empty();
    }

    /** The receives that a message to the QP takes from: its own or its SRQ's. One with an SRQ has its own only if a dropped message left it one. */
    public List<RecvWr> receives(QpModel qp) {
        return qp.init().srq() == null || !qp.rq().entries().isEmpty()
                ? qp.rq().entries()
                : shared.srq(qp.init().srq()).entries();
    }

    /** Replaces the QP with that index, or adds it. */
    public World with(QpModel qp) {
        return new World(
                qp.index() < qps.size() ? Seq.replace(qps, qp.index(), qp) : Seq.append(qps, qp),
                shared,
                memory,
                notes,
                unknown);
    }

    public World with(Shared changed) {
        return new World(qps, changed, memory, notes, unknown);
    }

    public World with(Memory changed) {
        return new World(qps, shared, changed, notes, unknown);
    }

    public World change(int index, UnaryOperator<QpModel> change) {
        return with(change.apply(qp(index)));
    }

    public World changeLink(int index, UnaryOperator<Link> change) {
        return change(index, qp -> qp.with(change.apply(qp.link())));
    }

    public World raising(DueEvent event) {
        return with(shared.raising(event));
    }

    public World forgetting(List<Span> spans) {
        return with(memory.forget(spans));
    }

    public World noting(Note note) {
        return withNotes(notes.and(note));
    }

    /** One world, or none if the rule does not admit the outcome. */
    public List<World> taking(Optional<Note> outcome) {
        return outcome.isPresent() ? List.of(noting(outcome.get())) : List.of();
    }

    public World withNotes(Notes changed) {
        return changed.equals(notes) ? this : new World(qps, shared, memory, changed, unknown);
    }

    public World beyondTheRules(String why) {
        return new World(qps, shared, memory, notes, why);
    }

    /** Without what cannot change the device's next moves: worlds with the same essence need not be followed apart. */
    public World essence() {
        return new World(
                Seq.map(
                        qps,
                        qp -> qp.link().lastDrop() == null
                                ? qp
                                : qp.with(qp.link().dropped(null))),
                shared.withoutOptionalEvents(),
                Memory.EMPTY,
                Notes.NONE,
                unknown);
    }

    /** One world that admits all that this one or the other, of the same essence, admits. */
    public World or(World other) {
        return new World(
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
