package io.qpkit.preload.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qpkit.internal.preload.Preload;
import io.qpkit.internal.preload.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A program that runs on the library. Closing it ends it. */
final class Child implements AutoCloseable {
    private static final int PATIENCE_S = 120;

    private final Path log = Files.createTempFile("qpkit-child", ".log");
    private final Process process;

    private Child(Map<String, String> environment, List<String> command) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
    }

    static void assumeLibrary() {
        assumeTrue(Files.exists(Preload.library()), "the C is built only with a compiler and libibverbs-dev");
    }

    static Child start(Map<String, String> environment, List<String> command) throws IOException {
        return new Child(environment, command);
    }

    static Child start(Settings settings, String... command) throws Exception {
        return start(Preload.environment(settings, Map.of()), List.of(command));
    }

    /** What the program printed, once it has ended with status 0. */
    static String outputOf(Settings settings, String... command) throws Exception {
        try (Child child = start(settings, command)) {
            return child.outputOf(0);
        }
    }

    String outputOf(int status) throws IOException, InterruptedException {
        String output = output();
        assertThat(process.exitValue()).as("the status, after:%n%s", output).isEqualTo(status);
        return output;
    }

    /** What the program printed, once it has ended. */
    String output() throws IOException, InterruptedException {
        boolean ended = process.waitFor(PATIENCE_S, TimeUnit.SECONDS);
        String output = Files.readString(log, StandardCharsets.ISO_8859_1);
        assertThat(ended).as("ended in time, after:%n%s", output).isTrue();
        return output;
    }

    boolean isAlive() {
        return process.isAlive();
    }

    @Override
    public void close() throws IOException {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        Files.delete(log);
    }
}
