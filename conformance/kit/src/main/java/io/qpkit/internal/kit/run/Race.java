package io.qpkit.internal.kit.run;

import io.qpkit.internal.host.RemoteCalls;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.verbs.Cq;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The {@code race} step: its calls are prepared one by one, made on a thread for each lane, and judged in every order. */
final class Race {
    private static final int BATCH = 4;

    /** Lanes start this many spins apart at the most, so that the rounds of a case meet each other at different points. */
    private static final int MOST_STAGGER = 400;

    private final RunContext context;
    private final Consumer<Step> prepare;
    private final SplittableRandom stagger = new SplittableRandom(1);

    /** {@code prepare} takes a step as usual; its calls are held back. */
    Race(RunContext context, Consumer<Step> prepare) {
        this.context = context;
        this.prepare = prepare;
    }

    void run(Step race) {
        List<List<JudgedCalls.Deferred>> lanes = race.chain().stream()
                .map(lane -> context.calls().defer(() -> lane(lane)))
                .toList();
        List<RemoteCalls.Lane<JudgedCalls.Seen>> threads = lanes.stream()
                .map(lane -> new RemoteCalls.Lane<>(
                        Seq.map(lane, JudgedCalls.Deferred::call), stagger.nextInt(MOST_STAGGER)))
                .toList();
        RemoteCalls remote = context.remote();
        Call call = new Call(
                "race",
                "",
                () -> lanes.stream()
                        .map(lane -> lane.isEmpty()
                                ? ""
                                : lane.get(0).text().name() + " "
                                        + lane.get(0).text().subject())
                        .collect(Collectors.joining(" against ")));
        context.calls()
                .recordRace(
                        call,
                        context.calls()
                                .demand(call, () -> remote == null ? inParallel(threads) : remote.race(threads)));
    }

    /** A lane that has no processor yet comes sooner if this one gives way. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static void awaitOthers(int spin) {
        if (spin < MOST_STAGGER) {
            Thread.onSpinWait();
        } else {
            Thread.yield();
        }
    }

    private void lane(Step step) {
        if (step.verb() != Verb.POLL) {
            prepare.accept(step);
            return;
        }
        Cq cq = context.registry().get(step.subject(), Cq.class);
        Call call = Call.of("poll_cq", step.subject());
        for (int round = 0; round < step.find(Keys.COUNT).map(Size::offset).orElse(1); round++) {
            context.calls()
                    .issue(
                            call,
                            () -> context.device().pollCq(cq, BATCH),
                            answer -> answer.text(batch -> batch.isEmpty() ? "nothing" : CallText.completions(batch)),
                            answer -> new Observation.Polled(
                                    cq,
                                    Objects.requireNonNullElse(answer.value(), List.of()),
                                    answer.errno(),
                                    false,
                                    context.device().nowNs()));
        }
    }

    private static List<List<JudgedCalls.Seen>> inParallel(List<RemoteCalls.Lane<JudgedCalls.Seen>> lanes) {
        AtomicInteger absent = new AtomicInteger(lanes.size());
        List<FutureTask<List<JudgedCalls.Seen>>> tasks = new ArrayList<>();
        for (RemoteCalls.Lane<JudgedCalls.Seen> lane : lanes) {
            tasks.add(new FutureTask<>(() -> {
                absent.decrementAndGet();
                for (int spin = 0; absent.get() > 0; spin++) {
                    awaitOthers(spin);
                }
                for (int spin = 0; spin < lane.spins(); spin++) {
                    Thread.onSpinWait();
                }
                return lane.calls().stream().map(Supplier::get).toList();
            }));
        }
        for (Runnable task : tasks.subList(1, tasks.size())) {
            Thread thread = new Thread(task, "qpkit-race");
            thread.setDaemon(true);
            thread.start();
        }
        tasks.get(0).run();
        List<List<JudgedCalls.Seen>> seen = new ArrayList<>();
        Throwable thrown = null;
        for (FutureTask<List<JudgedCalls.Seen>> task : tasks) {
            try {
                seen.add(task.get());
            } catch (ExecutionException e) {
                thrown = e.getCause();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("the race was abandoned");
            }
        }
        if (thrown instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (thrown != null) {
            throw new IllegalStateException(thrown);
        }
        return seen;
    }
}
