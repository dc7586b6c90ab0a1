package io.qpkit.internal.kit.worker;

import io.qpkit.verbs.DeviceUnavailableException;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One worker, from the supervisor's side. */
final class WorkerProcess {
    /**
     * Providers print, so the pipe moves from standard output to descriptor 3. A signal to the whole group is for the
     * supervisor to act on; a worker that died of it would look like a crash.
     */
    private static final String SHELL_SCRIPT = "trap '' INT TERM HUP; exec \"$@\" 3>&1 1>&2";

    /** A process that is stuck in the kernel outlives even SIGKILL. */
    private static final long LAST_WORDS_MS = 5000;

    private static final int STARTING_SECONDS = 60;

    private static final News END = new News.Gone("");

    private final JsonLines json;
    private final Process process;
    private final CrashReport crash;
    private final BlockingQueue<News> received = new LinkedBlockingQueue<>();
    private final Thread outputReader;
    private final int silentSeconds;
    private boolean hasSpoken;

    WorkerProcess(JsonLines json, Supervisor.Launch launch) throws DeviceUnavailableException {
        this.json = json;
        this.crash = new CrashReport(launch.output());
        this.silentSeconds = launch.silentSeconds();
        try {
            process = new ProcessBuilder(command(launch)).start();
        } catch (IOException e) {
            throw new DeviceUnavailableException("cannot start the process that runs the cases: " + e.getMessage(), e);
        }
        start("qpkit-worker-news", this::readNews);
        outputReader = start("qpkit-worker-output", this::readOutput);
    }

    private static List<String> command(Supervisor.Launch launch) {
        List<String> command = new ArrayList<>(List.of(
                "/bin/sh",
                "-c",
                SHELL_SCRIPT,
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(
                "-XX:+ErrorFileToStderr",
                "-cp",
                System.getProperty("java.class.path"),
                launch.main().getName()));
        command.addAll(launch.arguments());
        return command;
    }

    private static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private void readNews() {
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                received.add(json.read(line, News.class));
            }
        } catch (IOException e) {
            // A crash can cut a line short; with the worker alive, a line that cannot be read is a bug.
            if (!hasEnded()) {
                received.add(new News.Bug(e.toString()));
            }
        } finally {
            received.add(END);
        }
    }

    private void readOutput() {
        try (BufferedReader lines = process.errorReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                crash.read(line);
            }
        } catch (IOException ended) {
            // What came before has been passed on.
        }
    }

    /** A worker that has died takes no order, and {@link #next} says how it died. */
    void send(Order order) {
        try {
            json.write(order, process.getOutputStream());
            process.getOutputStream().flush();
        } catch (IOException dead) {
            received.add(END);
        }
    }

    void endOrders() {
        try {
            process.getOutputStream().close();
        } catch (IOException dead) {
            received.add(END);
        }
    }

    /** Silence is counted a second at a time, so that a run which was suspended is not taken for one that hung. */
    News next() {
        int limit = hasSpoken ? silentSeconds : STARTING_SECONDS;
        hasSpoken = true;
        try {
            for (int second = 0; second < limit; second++) {
                News news = received.poll(1, TimeUnit.SECONDS);
                if (END.equals(news)) {
                    return new News.Gone(awaitEnd());
                }
                if (news != null) {
                    return news;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the run was interrupted");
        }
        return new News.Gone("froze for " + limit + " s");
    }

    /** Waits for the rest of the worker's output too. */
    String awaitEnd() {
        if (!hasEnded()) {
            return "closed its pipe";
        }
        try {
            outputReader.join(LAST_WORDS_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return crash.describe(process.exitValue());
    }

    private boolean hasEnded() {
        try {
            return process.waitFor(LAST_WORDS_MS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Waits, so that the kernel has taken back what the worker held before another starts. */
    void kill() {
        process.toHandle().destroyForcibly();
        awaitEnd();
        endOrders();
    }
}
