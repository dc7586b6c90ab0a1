package io.qpkit.internal.kit.worker;

import io.qpkit.internal.kit.fuzz.Execution;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.kit.run.Excerpt;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Journal;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.ScenarioText;
import io.qpkit.internal.kit.soak.Slice;
import io.qpkit.internal.kit.soak.Soak;
import io.qpkit.internal.kit.soak.SoakPlan;
import io.qpkit.internal.kit.soak.Tally;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has cases run by a {@link Worker}. One that dies or hangs fails its case, and the next case gets a fresh one. */
public final class Supervisor implements AutoCloseable {
    /**
     * How to start a worker.
     *
     * @param main a class whose {@code main} calls {@link Worker#serve}
     * @param output takes each line that the provider prints
     * @param silentSeconds after which a worker counts as frozen; a live one speaks every second
     */
    public record Launch(Class<?> main, List<String> arguments, Consumer<String> output, int silentSeconds) {}

    private final Rule answers;
    private final JsonLines json;
    private final Launch launch;
    private final DeviceInfo device;
    private @Nullable WorkerProcess worker;
    private volatile int step;

    public Supervisor(RuleBook rules, Launch launch) throws DeviceUnavailableException {
        this.answers = rules.rule("device.answers");
        this.json = new JsonLines(rules);
        this.launch = launch;
        WorkerProcess first = new WorkerProcess(json, launch);
        this.device = awaitOpening(first);
        this.worker = first;
    }

    private static DeviceInfo awaitOpening(WorkerProcess starting) throws DeviceUnavailableException {
        News news = awaitReply(starting, line -> {});
        if (news instanceof News.Opened opened) {
            return opened.device();
        }
        starting.kill();
        throw unusable(news, "opened and probed");
    }

    public DeviceInfo device() {
        return device;
    }

    /** The step that the case under way has reached. Any thread may ask. */
    public int step() {
        return step;
    }

    public CaseResult run(Order order, Scenario scenario) throws DeviceUnavailableException {
        return ((News.Finished) answer(order, scenario)).result();
    }

    public Execution.Executor attempts(Journal journal) {
        return (scenario, pace) -> {
            Order order = new Order(
                    Case.FUZZ,
                    ScenarioText.of(scenario),
                    null,
                    false,
                    new Order.Fuzzing(pace, journal.file().toString()),
                    null);
            News news = answer(order, scenario);
            if (news instanceof News.Attempted attempted) {
                return attempted.attempt();
            }
            CaseResult death = ((News.Finished) news).result();
            int lastStep =
                    death.findings().get(0).lastStep().map(TraceLine::index).orElse(0);
            return Execution.fatal(death, Math.min(lastStep, scenario.steps().size()));
        };
    }

    /** A worker that dies takes its soak with it. The next one starts afresh, at the next round. */
    public Soak.Slices soak(SoakPlan plan) {
        Scenario none = new Scenario("", Set.of(), List.of(), List.of());
        return new Soak.Slices() {
            private int rounds;

            @Override
            public Slice next(Duration time, boolean last) throws DeviceUnavailableException {
                News news = answer(
                        new Order("soak", null, null, false, null, new Order.Soaking(plan, rounds, time, last)), none);
                Slice slice = news instanceof News.Soaked soaked
                        ? soaked.slice()
                        : Slice.fatal(((News.Finished) news).result().findings().get(0), rounds);
                rounds += (int) slice.totals().of(Tally.Count.ROUNDS);
                return slice;
            }
        };
    }

    /** The worker's answer or, if it dies, a failed result. */
    private News answer(Order order, Scenario scenario) throws DeviceUnavailableException {
        WorkerProcess running = worker;
        if (running == null) {
            running = new WorkerProcess(json, launch);
            awaitOpening(running);
        }
        worker = running;
        long startNs = System.nanoTime();
        Deque<TraceLine> calls = new ArrayDeque<>();
        running.send(order);
        News news = awaitReply(running, line -> {
            step = line.index();
            remember(line, calls);
        });
        boolean fit = news instanceof News.Finished done
                ? !done.stuck()
                : news instanceof News.Soaked soaked
                        ? !soaked.stuck()
                        : news instanceof News.Attempted tried && !tried.stuck();
        if (!fit) {
            worker = null;
            running.kill();
        }
        if (news instanceof News.Finished || news instanceof News.Attempted || news instanceof News.Soaked) {
            return news;
        }
        if (news instanceof News.Gone gone) {
            return new News.Finished(
                    new CaseResult(
                            order.id(),
                            scenario.title(),
                            Outcome.FAILED,
                            List.of(answers),
                            Set.of(),
                            List.of(death(calls, gone)),
                            List.of(),
                            null,
                            Duration.ofNanos(System.nanoTime() - startNs),
                            0,
                            scenario.allSteps().size(),
                            List.of("The verdicts of its steps were lost with the worker process.")),
                    true);
        }
        throw unusable(news, "opened and probed");
    }

    private static News awaitReply(WorkerProcess from, Consumer<TraceLine> calls) {
        while (true) {
            News news = from.next();
            if (news instanceof News.Called called) {
                calls.accept(called.line());
            } else if (!(news instanceof News.Alive)) {
                return news;
            }
        }
    }

    /** A call that was announced and never given a result is of interest only if it is the last. */
    private static void remember(TraceLine line, Deque<TraceLine> calls) {
        if (!calls.isEmpty() && calls.getLast().result().isEmpty()) {
            calls.removeLast();
        }
        calls.addLast(line);
    }

    private Finding death(Deque<TraceLine> calls, News.Gone gone) {
        TraceLine last = Objects.requireNonNullElse(calls.peekLast(), new TraceLine(0, "", "", "", "ok"));
        String how = "the process " + gone.how();
        remember(
                last.result().isEmpty()
                        ? last.withCall(last.call(), last.subject(), last.arguments(), how)
                        : last.withCall("(between calls)", "", "", how),
                calls);
        return new Finding(answers, Excerpt.of(List.copyOf(calls), ""), "an answer");
    }

    private static DeviceUnavailableException unusable(News news, String being) {
        if (news instanceof News.Unavailable unavailable) {
            return new DeviceUnavailableException(unavailable.message());
        }
        if (news instanceof News.Gone gone) {
            return new DeviceUnavailableException(
                    "while the device was being " + being + ", the process " + gone.how());
        }
        throw new IllegalStateException(
                "in the worker process: " + (news instanceof News.Bug bug ? bug.stackTrace() : news));
    }

    /** Has the device closed. A crash in doing so belongs to no case, so it is thrown. */
    @Override
    public void close() throws DeviceUnavailableException {
        WorkerProcess closing = worker;
        worker = null;
        if (closing != null) {
            closing.endOrders();
            News news = awaitReply(closing, line -> {});
            closing.awaitEnd();
            closing.kill();
            if (!(news instanceof News.Closed)) {
                throw unusable(news, "closed");
            }
        }
    }
}
