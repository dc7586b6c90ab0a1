package io.qpkit.model.internal.state;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.internal.rules.ErrorRule;
import io.qpkit.internal.rules.RequestError;
import io.qpkit.rules.Operation;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One state that a group of QPs may be in, given all that has been observed.
 *
 * @param memory the bytes that the group's requests name
 * @param hits the rules that were applied on the way here
 * @param violations those of the observation that is being judged; the state is already corrected to what was seen
 * @param unknown why the rules do not say what happens from here on, if they do not
 */
public record DeviceState(
        Context context,
        List<QueuePair> qps,
        Shared shared,
        Memory memory,
        RuleHits hits,
        List<Violation> violations,
        @Nullable String unknown) {
    public static DeviceState empty(Context context) {
        return new DeviceState(context, List.of(), Shared.EMPTY, Memory.EMPTY, RuleHits.NONE, List.of(), null);
    }

    public Rule rule(RuleId id) {
        return context.rules().rule(id);
    }

    public DeviceInfo device() {
        return context.device();
    }

    public boolean isIwarp() {
        return device().port().transport() == Port.Transport.IWARP;
    }

    /** What the error does on that type of QP and this device's transport. */
    public Optional<ErrorRule> error(RequestError error, QpType type) {
        return context.rules().error(error, type, isIwarp());
    }

    public Inventory inventory() {
        return context.inventory();
    }

    public String label(Handle handle) {
        return context.labels().of(handle);
    }

    public boolean allows(QueuePair qp, Operation operation) {
        return context.rules().book().allows(qp.state(), operation);
    }

    /** The largest payload of one of the QP's packets. */
    public int mtu(QueuePair qp) {
        int code = qp.type().isDatagram() ? device().limit(Limit.ACTIVE_MTU) : qp.attr(QpField.PATH_MTU);
        return Mtu.ofCode(code).orElse(Mtu.MTU_256).bytes();
    }

    public QueuePair qp(int index) {
        return qps.get(position(index));
    }

    public QueuePair qp(Qp handle) {
        return live(qp -> qp.handle().id() == handle.id())
                .orElseThrow(() -> new IllegalArgumentException(handle + " was not created"));
    }

    public Optional<QueuePair> numbered(int qpNum) {
        return live(qp -> qp.handle().qpNum() == qpNum);
    }

    /** The QP that {@code dest_qp_num} names. */
    public Optional<QueuePair> peerOf(QueuePair qp) {
        return numbered(qp.attr(QpField.DEST_QP_NUM));
    }

    public Optional<QueuePair> live(Predicate<QueuePair> wanted) {
        for (QueuePair qp : qps) {
            if (wanted.test(qp) && qp.isLive()) {
                return Optional.of(qp);
            }
        }
        return Optional.empty();
    }

    /** The receives that a message to the QP takes from: its own or its SRQ's. One with an SRQ has its own only if a dropped message left it one. */
    public Fifo<RecvWr> receives(QueuePair qp) {
        return qp.init().srq() == null || !qp.rq().entries().isEmpty()
                ? qp.rq().entries()
                : shared.srq(qp.init().srq()).entries();
    }

    /** Whether what the QPs do to each other is followed. */
    public boolean followsPeers() {
        return !context.peersUnseen() && (qps.isEmpty() || !qps.get(0).is(Control.Flag.PEER_UNSEEN));
    }

    /** Whether nothing is under way but sound requests, which have the same effect whenever they are carried out. */
    public boolean isRoutine() {
        return followsPeers()
                && qps.stream()
                        .allMatch(qp -> qp.isRoutine()
                                && !shared.isOverrun(qp)
                                && (!qp.isReliable()
                                        || qp.sq().slotsInUse() == 0
                                        || peerOf(qp)
                                                .filter(peer -> peer.attr(QpField.MAX_DEST_RD_ATOMIC)
                                                        >= qp.attr(QpField.MAX_RD_ATOMIC))
                                                .isPresent()));
    }

    /** Without the CQ's completions of QPs that have been reset or destroyed since. */
    public DeviceState withoutStale(Cq cq) {
        DeviceState left = this;
        for (QueuePair qp : qps) {
            for (Side side : Side.values()) {
                WorkQueue<?> queue = qp.queue(side);
                left = queue.stale() > 0 && cq.equals(qp.cq(side))
                        ? left.change(qp.index(), own -> own.with(side, queue.polled(queue.stale())))
                        : left;
            }
        }
        return left;
    }

    /** The sum of a measure over the queues that feed the CQ. */
    public int sumOn(Cq cq, ToIntFunction<WorkQueue<?>> measure) {
        int sum = 0;
        for (QueuePair qp : qps) {
            sum += (cq.equals(qp.cq(Side.SEND)) ? measure.applyAsInt(qp.sq()) : 0)
                    + (cq.equals(qp.cq(Side.RECV)) ? measure.applyAsInt(qp.rq()) : 0);
        }
        return sum;
    }

    /** Replaces the QP with that index. */
    public DeviceState with(QueuePair qp) {
        return withQps(Seq.replace(qps, position(qp.index()), qp));
    }

    public DeviceState withQps(List<QueuePair> changed) {
        return new DeviceState(context, changed, shared, memory, hits, violations, unknown);
    }

    public DeviceState with(Shared changed) {
        return new DeviceState(context, qps, changed, memory, hits, violations, unknown);
    }

    @SuppressWarnings("ReferenceEquality")
    public DeviceState with(Memory changed) {
        return changed == memory ? this : new DeviceState(context, qps, shared, changed, hits, violations, unknown);
    }

    @SuppressWarnings("ReferenceEquality")
    public DeviceState in(Context changed) {
        return changed == context ? this : new DeviceState(changed, qps, shared, memory, hits, violations, unknown);
    }

    public DeviceState change(int index, UnaryOperator<QueuePair> change) {
        return with(change.apply(qp(index)));
    }

    public DeviceState changeTransport(int index, UnaryOperator<TransportState> change) {
        return change(index, qp -> qp.with(change.apply(qp.transport())));
    }

    public DeviceState with(Window window) {
        return with(shared.with(window.handle(), window));
    }

    public DeviceState raising(ExpectedEvent event) {
        return with(shared.raising(event));
    }

    public DeviceState forgetting(List<Span> spans) {
        return spans.isEmpty() ? this : with(memory.forget(spans));
    }

    public DeviceState keeping(RuleId id) {
        return with(context.rules().kept(id));
    }

    public DeviceState keeping(Rule rule) {
        return with(context.rules().kept(rule));
    }

    @SuppressWarnings("ReferenceEquality")
    public DeviceState with(RuleHit hit) {
        RuleHits more = hits.with(hit);
        return more == hits ? this : new DeviceState(context, qps, shared, memory, more, violations, unknown);
    }

    public DeviceState withHits(RuleHits changed) {
        return new DeviceState(context, qps, shared, memory, changed, violations, unknown);
    }

    /** One state, or none if the rule does not admit the outcome. */
    public List<DeviceState> taking(Rule rule, String outcome) {
        return context.rules()
                .outcome(rule, outcome)
                .map(hit -> List.of(with(hit)))
                .orElse(List.of());
    }

    public List<DeviceState> taking(RuleId id, Outcome outcome) {
        return taking(rule(id), outcome.outcome());
    }

    /** Takes the outcome or, if the rule does not admit it, breaks the rule. */
    public DeviceState showing(RuleId id, Outcome outcome, Function<Rule, Violation> otherwise) {
        List<DeviceState> taken = taking(id, outcome);
        return taken.isEmpty() ? violating(otherwise.apply(rule(id))) : taken.get(0);
    }

    /** Keeps the rule, or breaks it. */
    public DeviceState check(RuleId id, boolean holds, Function<Rule, Violation> otherwise) {
        return holds ? keeping(id) : violating(otherwise.apply(rule(id)));
    }

    public DeviceState violating(Violation violation) {
        return violations.stream().anyMatch(violation::repeats)
                ? this
                : withViolations(Seq.append(violations, violation));
    }

    public DeviceState withViolations(List<Violation> changed) {
        return new DeviceState(context, qps, shared, memory, hits, changed, unknown);
    }

    public boolean isViolated() {
        return !violations.isEmpty();
    }

    public DeviceState beyondTheRules(String why) {
        return new DeviceState(context, qps, shared, memory, hits, violations, why);
    }

    /** One state if the device's profile lists the violation, or none. It is reported once every state assumes it. */
    public List<DeviceState> assuming(Supplier<Violation> violation) {
        return context.foresees(violation)
                ? List.of(new DeviceState(
                        context, qps, shared, memory, hits.assuming(violation.get()), violations, unknown))
                : List.of();
    }

    /** This state with its one violation assumed, if the profile lists that and it is certain what follows. */
    public List<DeviceState> assumingItsViolation() {
        return violations.size() != 1 || unknown != null || !followsPeers()
                ? List.of()
                : withViolations(List.of())
                        .assuming(() -> violations.get(0).at(ObservedPart.WHOLE).because(() -> " at an earlier poll"));
    }

    public int departures() {
        return hits.departures(context.rules());
    }

    /** Without what cannot change the device's next moves: states that are the same in this need not be followed apart. */
    public DeviceState essentials() {
        return new DeviceState(
                context,
                Seq.map(qps, QueuePair::essentials),
                shared.withoutOptionalEvents(),
                Memory.EMPTY,
                RuleHits.NONE,
                violations,
                unknown);
    }

    /** One state that admits all that this one or the other, with the same essentials, admits. */
    public DeviceState or(DeviceState other) {
        return new DeviceState(
                context,
                Seq.map(qps, qp -> qp.or(other.qp(qp.index()))),
                shared.withOptionalEventsOf(other.shared),
                memory.sharedWith(other.memory),
                hits.sharedWith(other.hits),
                violations,
                unknown);
    }

    /** This group's state together with that of another group. */
    public DeviceState and(DeviceState other) {
        List<QueuePair> all = Seq.concat(qps, other.qps);
        all.sort(Comparator.comparingInt(QueuePair::index));
        return new DeviceState(
                context,
                all,
                shared.and(other.shared),
                memory.with(other.memory.defined()),
                hits.with(other.hits),
                violations,
                unknown);
    }

    private int position(int index) {
        for (int position = 0; position < qps.size(); position++) {
            if (qps.get(position).index() == index) {
                return position;
            }
        }
        throw new IllegalArgumentException("QP " + index + " is in another group");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceState that
                && qps.equals(that.qps)
                && hits.equals(that.hits)
                && shared.equals(that.shared)
                && memory.equals(that.memory)
                && Objects.equals(unknown, that.unknown);
    }

    @Override
    public int hashCode() {
        int hash = hits.hashCode() * 31 + shared.hashCode() + memory.hashCode();
        // With a small factor, a step forward in one QP would cancel a step back in the next.
        for (QueuePair qp : qps) {
            hash = hash * 0x9e3779b1 + qp.hashCode();
        }
        return hash;
    }
}
