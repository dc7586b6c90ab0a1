package io.qpkit.internal.kit.worker;

import io.qpkit.internal.kit.fuzz.Execution;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.TraceLine;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Journal;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.internal.kit.soak.Soak;
import io.qpkit.internal.kit.suite.Suite;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The process that touches the device. It reads orders from standard input and writes its news to descriptor 3. */
public final class Worker {
    /** Opens the device, with a listener that is told of each call. */
    public interface Opener {
        Runner open(Consumer<TraceLine> listener) throws DeviceUnavailableException;
    }

    private final RuleBook rules;
    private final JsonLines json;
    private final OutputStream out;
    private Map<String, Case> suite = Map.of();
    private @Nullable Soak soak;

    private Worker(RuleBook rules) throws IOException {
        this.rules = rules;
        this.json = new JsonLines(rules);
        this.out = new BufferedOutputStream(new FileOutputStream("/dev/fd/3"));
    }

    /** Works until standard input ends, and then ends the process. */
    public static void serve(RuleBook rules, Opener opener) throws IOException {
        Worker worker = new Worker(rules);
        Future<?> unused = Executors.newSingleThreadScheduledExecutor()
                .scheduleAtFixedRate(() -> worker.tell(new News.Alive()), 1, 1, TimeUnit.SECONDS);
        worker.tell(worker.work(opener));
        System.exit(0);
    }

    private News work(Opener opener) {
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (Runner runner = opener.open(line -> tell(new News.Called(line)))) {
            tell(new News.Opened(runner.device()));
            for (String line = orders.readLine(); line != null; line = orders.readLine()) {
                tell(carryOut(json.read(line, Order.class), runner));
            }
            return new News.Closed();
        } catch (DeviceUnavailableException e) {
            return new News.Unavailable(String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException | Error e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            return new News.Bug(trace.toString());
        }
    }

    private News carryOut(Order order, Runner runner) throws DeviceUnavailableException, IOException {
        Order.Soaking soaking = order.soaking();
        if (soaking != null) {
            soak = soak == null ? new Soak(runner, soaking.plan(), soaking.roundsDone()) : soak;
            return new News.Soaked(soak.next(soaking.time(), soaking.last()), runner.leftADeviceStuck());
        }
        Order.Fuzzing fuzzing = order.fuzzing();
        if (fuzzing == null) {
            CaseResult result = runner.run(find(order));
            return new News.Finished(
                    order.withCalls() ? result.withCalls(runner.calls()) : result, runner.leftADeviceStuck());
        }
        try (Journal journal = Journal.reopen(Path.of(fuzzing.journal()))) {
            return new News.Attempted(
                    Execution.by(runner, journal)
                            .execute(find(order).scenario(), fuzzing.pace())
                            .withProgramsMade(),
                    runner.leftADeviceStuck());
        }
    }

    private Case find(Order order) {
        if (order.yaml() != null) {
            return order.file() == null
                    ? new Case(order.id(), ScenarioFile.parse(order.id(), order.yaml()))
                    : ScenarioFile.parseCase(order.id(), order.file(), order.yaml());
        }
        if (suite.isEmpty()) {
            suite = Suite.cases(rules).stream().collect(Collectors.toMap(Case::id, Function.identity()));
        }
        return Objects.requireNonNull(suite.get(order.id()), order.id());
    }

    private synchronized void tell(News news) {
        try {
            json.write(news, out);
            // A call's result can wait: it goes out ahead of the next call, which is the next chance to crash.
            if (!(news instanceof News.Called called) || called.line().result().isEmpty()) {
                out.flush();
            }
        } catch (IOException supervisorIsGone) {
            Runtime.getRuntime().halt(1);
        }
    }
}
