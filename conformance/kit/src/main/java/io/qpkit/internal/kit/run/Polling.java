package io.qpkit.internal.kit.run;

import io.qpkit.internal.host.RemoteCalls;
import io.qpkit.internal.model.Model;
import io.qpkit.internal.model.Verdict;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.verbs.AsyncEvent;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.SrqAttr;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps that look at a device. Each looks again and again until what it sees is that of a device at rest, or until
 * a deadline; the model says which, by judging what is seen as if the deadline had passed.
 */
final class Polling {
    private static final int BATCH = 16;
    private static final int MOST_EVENTS = 100_000;
    private static final int SPARE_BATCHES = 100;
    private static final Call CLOCK = Call.of("wait", "");
    private static final Call EVENTS = Call.of("get_events", "");

    /** What to look at. With {@code last}, no step follows. */
    private record Targets(List<Cq> cqs, boolean events, List<Handle> queried, boolean memory, boolean last) {}

    /** Something that was seen and has not been judged, with how it reads after a wait of some nanoseconds. */
    private record Sight(Call call, LongFunction<String> result, Observation now, Observation waitedOut) {}

    /** How the sights are to be read. */
    private enum Reading {
        /** The device may still be at work. */
        AS_SEEN,
        /** It has nothing left to do, or no step follows that this could mislead. */
        AT_REST,
        /** It has not shown something optional within a short wait, and is taken not to. */
        ASSUMED_AT_REST,
        /** It has let a deadline pass. */
        OVERDUE
    }

    /** If nothing changes for so long, these are the verdicts on the sights. */
    private record Plan(long waitNs, Reading reading, List<Verdict> verdicts) {}

    private final RunContext rig;
    private final JudgedCalls referee;
    private final Buffers buffers;
    private final Timeouts patience;
    private final IntSupplier requestsPosted;
    private int taken;
    private int batches;

    Polling(RunContext rig, Buffers buffers, Timeouts patience, IntSupplier requestsPosted) {
        this.requestsPosted = requestsPosted;
        this.rig = rig;
        this.referee = rig.referee();
        this.buffers = buffers;
        this.patience = patience;
    }

    void poll(Cq cq) {
        look(new Targets(List.of(cq), false, List.of(), false, false), patience.quiet());
    }

    void events() {
        look(new Targets(List.of(), true, List.of(), false, false), patience.quiet());
    }

    void query(Handle handle) {
        look(new Targets(List.of(), false, List.of(handle), false, false), Duration.ZERO);
    }

    void memory() {
        look(new Targets(List.of(), false, List.of(), true, false), Duration.ZERO);
    }

    /** Looks at all that there is, so that no scenario can miss a stray completion, event or byte. */
    void everything(boolean afterPosts) {
        Registry registry = rig.registry();
        List<Handle> queried = Stream.<Handle>concat(registry.all(Qp.class).stream(), registry.all(Srq.class).stream())
                .toList();
        Duration least = referee.model().mayBeBusy() ? patience.settle() : patience.quiet();
        look(
                new Targets(registry.all(Cq.class), true, queried, !buffers.isEmpty(), true),
                afterPosts ? least : Duration.ZERO);
    }

    void settle() {
        pause((referee.model().mayBeBusy() ? patience.settle() : patience.quiet()).toNanos());
        referee.assume(new Observation.Paused(0));
        referee.record(Call.of("settle", ""), () -> "ok", new Observation.Settled());
    }

    void pause(Duration time) {
        pause(time.toNanos());
        referee.record(
                new Call("wait", "", () -> CallText.time(time.toNanos())),
                () -> "ok",
                new Observation.Paused(time.toNanos()));
    }

    private void pause(long ns) {
        Stopwatch watch = new Stopwatch();
        while (watch.awaitsUntil(ns, RemoteCalls::sleep)) {
            Thread.onSpinWait();
        }
    }

    private void look(Targets targets, Duration ifNothingComes) {
        Stopwatch sinceNews = new Stopwatch();
        long leastNs = ifNothingComes.toNanos();
        while (true) {
            // Read first: whatever was made before the deadline is then seen below.
            long waitedNs = sinceNews.elapsedNs();
            if (rig.remote() != null) {
                rig.remote().beginLook();
            }
            List<Sight> sights = new ArrayList<>();
            if (takeNews(targets, sights)) {
                sinceNews = new Stopwatch();
                leastNs = targets.last() ? leastNs : 0;
                continue;
            }
            addSnapshots(targets, sights);
            Plan plan = plan(targets, sights, leastNs);
            if (waitedNs >= patience.scaledNs(plan.waitNs())) {
                commit(sights, plan, targets.last() || leastNs == 0);
                return;
            }
            sinceNews.awaitsUntil(plan.waitNs(), RemoteCalls::awaitChange);
        }
    }

    private Plan plan(Targets targets, List<Sight> sights, long leastNs) {
        Model model = referee.model();
        List<Verdict> waitedOut = judge(sights, Sight::waitedOut);
        if (model.isCertain()
                && last(waitedOut) instanceof Verdict.Accepted accepted
                && accepted.next().departures() == model.departures()) {
            return new Plan(leastNs, Reading.AT_REST, waitedOut);
        }
        List<Verdict> now = judge(sights, Sight::now);
        Duration owed = owed(last(now), last(waitedOut));
        if (owed != null) {
            return owed.isZero()
                    ? new Plan(0, Reading.AS_SEEN, now)
                    : new Plan(owed.toNanos(), Reading.OVERDUE, waitedOut);
        }
        boolean mayBeMore = mayBeMore(targets, last(now));
        long waitNs = mayBeMore ? Math.max(leastNs, patience.settle().toNanos()) : leastNs;
        if (targets.last()) {
            return new Plan(waitNs, Reading.AT_REST, waitedOut);
        }
        return mayBeMore && model.longestRetriesNs() == 0
                ? new Plan(waitNs, Reading.ASSUMED_AT_REST, waitedOut)
                : new Plan(waitNs, Reading.AS_SEEN, now);
    }

    /** How long the device has to show more: not at all if it is wrong for good, and null if it owes nothing. */
    private @Nullable Duration owed(Verdict now, Verdict waitedOut) {
        if (now instanceof Verdict.Undecided || (now instanceof Verdict.Violated violated && !violated.mayMend())) {
            return Duration.ZERO;
        }
        if (!(now instanceof Verdict.Accepted before) || !(waitedOut instanceof Verdict.Accepted after)) {
            return patience.deadline().plusNanos(referee.model().longestRetriesNs());
        }
        return after.next().departures() > before.next().departures()
                ? patience.departure().plusNanos(referee.model().longestRetriesNs())
                : null;
    }

    private static boolean mayBeMore(Targets targets, Verdict now) {
        return now instanceof Verdict.Accepted accepted
                && (targets.cqs().stream().anyMatch(accepted.next()::mayYield)
                        || (targets.events() && accepted.next().mayRaise()));
    }

    /** Up to the first verdict that does not accept. */
    private List<Verdict> judge(List<Sight> sights, Function<Sight, Observation> as) {
        List<Verdict> verdicts = new ArrayList<>();
        Model model = referee.model();
        for (Sight sight : sights) {
            verdicts.add(model.judge(as.apply(sight)));
            if (!(last(verdicts) instanceof Verdict.Accepted accepted)) {
                break;
            }
            model = accepted.next();
        }
        return verdicts;
    }

    private static Verdict last(List<Verdict> verdicts) {
        return verdicts.get(verdicts.size() - 1);
    }

    /** With {@code terse}, a look that finds nothing, and rightly so, leaves no line. */
    private void commit(List<Sight> sights, Plan plan, boolean terse) {
        for (int at = 0; at < plan.verdicts().size(); at++) {
            Sight sight = sights.get(at);
            Verdict verdict = plan.verdicts().get(at);
            boolean telling = !(verdict instanceof Verdict.Accepted accepted)
                    || (plan.reading() == Reading.OVERDUE
                            && accepted.notes().stream().anyMatch(RuleHit::isDeparture));
            boolean snapshot =
                    !(sight.now() instanceof Observation.Polled || sight.now() instanceof Observation.EventsPolled);
            if (telling || !terse || (snapshot && sights.size() == 1)) {
                referee.mention(sight.call(), () -> sight.result().apply(plan.waitNs()));
            }
            if (plan.reading() == Reading.ASSUMED_AT_REST) {
                referee.assume(sight.now());
            }
            referee.judge(plan.reading() == Reading.AS_SEEN ? sight.now() : sight.waitedOut(), verdict);
        }
    }

    /** Takes and judges completions and events, and says whether there were any. Empty queues go to {@code sights}. */
    private boolean takeNews(Targets targets, List<Sight> sights) {
        LongFunction<String> nothing = ns -> ns == 0 ? "nothing" : "nothing within " + CallText.time(ns);
        boolean news = false;
        for (Cq cq : targets.cqs()) {
            Call call = Call.of("poll_cq", rig.registry().of(cq));
            JudgedCalls.Answer<List<Completion>> answer =
                    referee.ask(call, () -> rig.device().pollCq(cq, BATCH));
            List<Completion> batch = Objects.requireNonNullElse(answer.value(), List.of());
            long atNs = rig.device().nowNs();
            if (batch.isEmpty()) {
                sights.add(new Sight(
                        call,
                        answer.refusal() == null ? nothing : ns -> String.valueOf(answer.errno()),
                        new Observation.Polled(cq, batch, answer.errno(), false, atNs),
                        new Observation.Polled(cq, batch, answer.errno(), true, atNs)));
            } else {
                takeBatch(call, cq, batch, atNs);
                news = true;
            }
        }
        if (targets.events()) {
            news |= takeEvent();
            sights.add(new Sight(
                    EVENTS,
                    nothing,
                    new Observation.EventsPolled(List.of(), List.of(), false),
                    new Observation.EventsPolled(List.of(), List.of(), true)));
        }
        return news;
    }

    private void takeBatch(Call call, Cq cq, List<Completion> batch, long atNs) {
        // The model takes anything from a CQ that has overrun, so one that never runs dry would be polled for ever.
        if (++batches > requestsPosted.getAsInt() + SPARE_BATCHES) {
            throw referee.unanswered(call, "more completions than requests were posted, and no end");
        }
        Observation polled = new Observation.Polled(cq, batch, null, false, atNs);
        Verdict verdict = referee.model().judge(polled);
        List<Completion> all = new ArrayList<>(batch);
        if (verdict instanceof Verdict.Violated) {
            // What follows tells a completion that is late from one that is lost.
            pause(patience.settle().toNanos());
            all.addAll(Objects.requireNonNullElse(
                    referee.ask(call, () -> rig.device().pollCq(cq, BATCH)).value(), List.of()));
            polled = new Observation.Polled(cq, all, null, false, atNs);
            verdict = referee.model().judge(polled);
        }
        referee.mention(call, () -> CallText.completions(all));
        referee.judge(polled, verdict);
    }

    private boolean takeEvent() {
        Optional<AsyncEvent> event = referee.demand(EVENTS, rig.device()::pollAsyncEvent);
        event.ifPresent(one -> {
            countEvent();
            String text = one.type() + " of " + rig.registry().of(one.element());
            referee.record(
                    Call.of("get_async_event", ""),
                    () -> text,
                    new Observation.EventsPolled(List.of(one), List.of(), false));
        });
        Optional<Cq> notified = referee.demand(EVENTS, rig.device()::pollCqEvent);
        notified.ifPresent(cq -> {
            countEvent();
            String text = rig.registry().of(cq);
            referee.record(
                    Call.of("get_cq_event", ""),
                    () -> text,
                    new Observation.EventsPolled(List.of(), List.of(cq), false));
        });
        return event.isPresent() || notified.isPresent();
    }

    private void addSnapshots(Targets targets, List<Sight> sights) {
        for (Handle handle : targets.queried()) {
            if (handle instanceof Qp qp) {
                Call call = Call.of("query_qp", rig.registry().of(qp));
                QpAttr attr = referee.demand(call, () -> rig.device().queryQp(qp));
                sights.add(new Sight(
                        call,
                        ns -> CallText.queried(attr) + still(ns),
                        new Observation.QpQueried(qp, attr, false),
                        new Observation.QpQueried(qp, attr, true)));
            } else if (handle instanceof Srq srq) {
                Call call = Call.of("query_srq", rig.registry().of(srq));
                SrqAttr attr = referee.demand(call, () -> rig.device().querySrq(srq));
                sights.add(new Sight(
                        call,
                        ns -> "max_wr=" + attr.maxWr() + " srq_limit=" + attr.srqLimit() + still(ns),
                        new Observation.SrqQueried(srq, attr, false),
                        new Observation.SrqQueried(srq, attr, true)));
            }
        }
        if (targets.memory()) {
            List<Observation.Bytes> spans = buffers.read();
            sights.add(new Sight(
                    Call.of("check_memory", ""),
                    ns -> "read" + still(ns),
                    new Observation.MemoryRead(spans, false),
                    new Observation.MemoryRead(spans, true)));
        }
    }

    private String still(long waitedNs) {
        return waitedNs > patience.settle().toNanos() ? " after " + CallText.time(waitedNs) : "";
    }

    /** Some repeats are legal, so a device that never runs dry would otherwise be watched for ever. */
    private void countEvent() {
        if (++taken > MOST_EVENTS) {
            throw referee.unanswered(EVENTS, "more than " + MOST_EVENTS + " results, and no end");
        }
    }

    /** Takes the events that a finished case has left, so that the next one does not meet them. */
    void discardEvents() {
        while (referee.demand(EVENTS, rig.device()::pollAsyncEvent).isPresent()
                || referee.demand(EVENTS, rig.device()::pollCqEvent).isPresent()) {
            countEvent();
        }
    }

    /** Time on the device's clock. One that stands still counts as a call that does not return. */
    private final class Stopwatch {
        private final long startNs = rig.device().nowNs();
        private final long realStartNs = System.nanoTime();

        long elapsedNs() {
            return rig.device().nowNs() - startNs;
        }

        /** Lets the device work for a while, unless the time is up. On a host, {@code there} does the waiting. */
        boolean awaitsUntil(long unscaledNs, ObjLongConsumer<RemoteCalls> there) {
            long ns = patience.scaledNs(unscaledNs);
            long leftNs = ns - elapsedNs();
            if (leftNs <= 0) {
                return false;
            }
            if (System.nanoTime() - realStartNs > ns + patience.hang().toNanos()) {
                throw referee.unanswered(CLOCK, "the device's clock stands still");
            }
            RemoteCalls remote = rig.remote();
            referee.attempt(
                    CLOCK,
                    remote == null ? () -> rig.device().await(startNs + ns) : () -> there.accept(remote, leftNs));
            return true;
        }
    }
}
