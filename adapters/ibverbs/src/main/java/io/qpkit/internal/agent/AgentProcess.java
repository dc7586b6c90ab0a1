package io.qpkit.internal.agent;

import io.qpkit.internal.host.HostLostException;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The local process behind which an agent runs. No method blocks for longer than it is told to. */
public final class AgentProcess {
    /** Says how the process ended, from its exit status and the last of its other output. */
    public interface EndText {
        String of(int status, List<String> output);
    }

    public static final Pattern GREETING = Pattern.compile("qpkit-agent (\\d+)");

    private static final String VERSION = "1";
    private static final int LONGEST_LINE = 1 << 20;
    private static final int LINES_KEPT = 400;
    private static final int LINES_QUOTED = 12;

    /** An empty pipe takes this much without a reader. */
    private static final int PIPE_BYTES = 4096;

    private static final Duration SLICE = Duration.ofMillis(100);
    private static final Duration LAST_WORDS = Duration.ofSeconds(2);

    private final BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>(1024);
    private final List<String> output = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "qpkit-agent");
        thread.setDaemon(true);
        return thread;
    });

    /** Until it has greeted, nothing at the other end notices that its input has closed. */
    private final Thread killOnExit = new Thread(this::kill);

    private final Consumer<String> echo;
    private final EndText endText;
    private final Process process;
    private final Future<?> errorReader;

    /** {@code echo} is given each line that is not part of the protocol. */
    public AgentProcess(List<String> command, Consumer<String> echo, EndText endText)
            throws DeviceUnavailableException {
        this.echo = echo;
        this.endText = endText;
        CompletableFuture<Process> started = new CompletableFuture<>();
        threads.execute(() -> startAndRead(command, started));
        try {
            process = started.join();
        } catch (CompletionException e) {
            throw new DeviceUnavailableException("cannot run " + command.get(0) + ": " + e.getCause(), e);
        }
        errorReader = threads.submit(() -> readLines(process.getErrorStream(), this::addOutput));
        try {
            Runtime.getRuntime().addShutdownHook(killOnExit);
        } catch (IllegalStateException shuttingDown) {
            kill();
        }
    }

    /** On one thread, since a parent-death signal comes when the thread that started the process ends. */
    private void startAndRead(List<String> command, CompletableFuture<Process> started) {
        try {
            Process running = new ProcessBuilder(command).start();
            started.complete(running);
            readLines(running.getInputStream(), line -> enqueue(Optional.of(line)));
            enqueue(Optional.empty());
        } catch (IOException e) {
            started.completeExceptionally(e);
        }
    }

    private void enqueue(Optional<String> line) {
        try {
            lines.put(line);
        } catch (InterruptedException killed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Not readLine, which would hold output that has no newline until memory ran out. */
    private static void readLines(InputStream in, Consumer<String> each) {
        byte[] chunk = new byte[1 << 16];
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try (in) {
            for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
                int start = 0;
                for (int at = 0; at < count; at++) {
                    if (chunk[at] == '\n' || line.size() + at - start >= LONGEST_LINE) {
                        line.write(chunk, start, at - start);
                        each.accept(line.toString(StandardCharsets.UTF_8).stripTrailing());
                        line.reset();
                        start = at + 1;
                    }
                }
                line.write(chunk, start, count - start);
            }
        } catch (IOException killed) {
            // What came before has been passed on.
        }
        each.accept(line.toString(StandardCharsets.UTF_8).stripTrailing());
    }

    /** Everything that was sent earlier must have been read. A process that has ended shows in the next read. */
    void send(byte[] bytes) {
        Runnable write = () -> {
            try {
                process.getOutputStream().write(bytes);
                process.getOutputStream().flush();
            } catch (IOException ended) {
                // The reader finds out how.
            }
        };
        if (bytes.length <= PIPE_BYTES) {
            write.run();
        } else {
            threads.execute(write);
        }
    }

    /** The next line that is wanted; others are output. Time counts in slices, so a suspended run is not a hang. */
    public String await(Predicate<String> wanted, Duration limit) {
        try {
            for (long leftNs = limit.toNanos(); leftNs > 0; ) {
                long startNs = System.nanoTime();
                Optional<String> line = lines.poll(SLICE.toNanos(), TimeUnit.NANOSECONDS);
                if (line != null && line.isEmpty()) {
                    throw new HostLostException(describeEnd());
                }
                if (line != null && wanted.test(line.get())) {
                    return line.get();
                }
                if (line != null) {
                    addOutput(line.get());
                }
                leftNs -= Math.min(System.nanoTime() - startNs, SLICE.toNanos());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the run was interrupted");
        }
        throw new HostLostException("no answer within " + limit.toSeconds() + " s");
    }

    /** Takes a line that matches {@link #GREETING}. */
    public AgentProcess greeted(String greeting) throws DeviceUnavailableException {
        String version = greeting.substring(greeting.indexOf(' ') + 1);
        if (!version.equals(VERSION)) {
            kill();
            throw new DeviceUnavailableException(
                    "the agent speaks version " + version + " of the protocol, and this qpkit version " + VERSION);
        }
        forgetHook();
        return this;
    }

    private void addOutput(String line) {
        if (line.isEmpty()) {
            return;
        }
        synchronized (output) {
            // A kernel's first report is the cause, and its last lines say how it ended.
            if (output.size() == 2 * LINES_KEPT) {
                output.remove(LINES_KEPT);
            }
            output.add(line);
        }
        echo.accept(line);
    }

    /** The first and the last lines that were not part of the protocol, since the previous call. */
    public List<String> takeOutput() {
        synchronized (output) {
            List<String> taken = List.copyOf(output);
            output.clear();
            return taken;
        }
    }

    /** The end of some output, to follow a message. */
    public static String quote(List<String> output) {
        return output.stream()
                .skip(Math.max(0, output.size() - LINES_QUOTED))
                .map(line -> "\n  " + line)
                .collect(Collectors.joining());
    }

    private String describeEnd() {
        if (!awaitEnd(LAST_WORDS)) {
            return "the agent closed its output";
        }
        synchronized (output) {
            return endText.of(process.exitValue(), List.copyOf(output));
        }
    }

    /** Closes its input, on which an agent exits, and says whether it has. */
    boolean end(Duration limit) {
        threads.execute(() -> {
            try {
                process.getOutputStream().close();
            } catch (IOException ended) {
                // That is what was wanted.
            }
        });
        return awaitEnd(limit);
    }

    /** Waits for the rest of its output too. */
    private boolean awaitEnd(Duration limit) {
        try {
            if (process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS)) {
                errorReader.get(LAST_WORDS.toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (ExecutionException | TimeoutException e) {
            // Another process holds the pipe, as the master of a shared ssh connection does.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !process.isAlive();
    }

    public void kill() {
        forgetHook();
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        awaitEnd(LAST_WORDS);
        threads.shutdownNow();
    }

    private void forgetHook() {
        try {
            Runtime.getRuntime().removeShutdownHook(killOnExit);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running.
        }
    }
}
