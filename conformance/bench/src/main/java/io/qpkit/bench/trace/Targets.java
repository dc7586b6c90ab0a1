package io.qpkit.bench.trace;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * From the root of a checkout in which {@code ./qpkit} has run once:
 *
 * <pre>
 * java conformance/bench/src/main/java/io/qpkit/bench/trace/Targets.java
 * </pre>
 */
public final class Targets {
    private static final Path SOURCES = Path.of("conformance/bench/src/main/c");
    private static final Path WORK = Path.of("conformance/bench/target/trace").toAbsolutePath();
    private static final String PROGRAM = WORK.resolve("traced_calls").toString();
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+)");
    private static final int RUNS = 3;
    private static final int ROWS = 1_000_000;

    private Targets() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        String qpkit = args.length > 0 ? args[0] : "./qpkit";
        String provider = Files.createDirectories(WORK).resolve("libnull.so").toString();
        output(
                "cc",
                "-O2",
                "-shared",
                "-fPIC",
                "-o",
                provider,
                SOURCES.resolve("null_verbs.c").toString());
        output("cc", "-O2", "-o", PROGRAM, SOURCES.resolve("traced_calls.c").toString(), provider);

        Path timed = Files.createTempDirectory(WORK, "timed");
        Map<String, Double> plain = fastest(PROGRAM);
        Map<String, Double> traced = fastest(qpkit, "trace", "--out", timed.toString(), "--", PROGRAM);
        plain.forEach((call, ns) -> System.out.printf(
                "%-24s %5.1f ns added to %.1f%n", call, traced.getOrDefault(call, Double.NaN) - ns, ns));
        remove(timed);

        for (String kind : List.of("traffic", "deep-queue", "connections")) {
            for (String calls : List.of("100000", "1000000")) {
                Path traces = Files.createTempDirectory(WORK, kind);
                output(qpkit, "trace", "--data", "--out", traces.toString(), "--", PROGRAM, kind, calls);
                measure("judge, " + kind + " " + calls, qpkit, "judge", traces.toString());
                remove(traces);
            }
        }
        Path table = writeTable();
        measure("explain --batch", qpkit, "explain", "--batch", table.toString());
        Files.delete(table);
    }

    /** The least CPU time of each call, in nanoseconds. */
    private static Map<String, Double> fastest(String... command) throws IOException, InterruptedException {
        Map<String, Double> times = new LinkedHashMap<>();
        for (int run = 0; run < RUNS; run++) {
            output(command)
                    .lines()
                    .map(line -> line.split(" ", 2))
                    .forEach(words -> times.merge(words[0], Double.valueOf(words[1]), Math::min));
        }
        return times;
    }

    /** Half of the masks are names and half are numbers, and hardly two are the same. */
    private static Path writeTable() throws IOException {
        List<String> states = List.of("RESET", "INIT", "RTR", "RTS", "SQD", "SQE", "ERR");
        List<String> names = List.of(
                "STATE", "AV", "PATH_MTU", "DEST_QPN", "RQ_PSN", "PORT", "QKEY", "TIMEOUT", "SQ_PSN", "RETRY_CNT");
        Random random = new Random(1);
        Path table = WORK.resolve("table.tsv");
        try (BufferedWriter out = Files.newBufferedWriter(table)) {
            out.write("type\tfrom\tto\tmask\n");
            for (int row = 0; row < ROWS; row++) {
                String mask = row % 2 == 0
                        ? "0x" + Integer.toHexString(random.nextInt(1 << 21))
                        : random.ints(4, 0, names.size())
                                .mapToObj(at -> "IBV_QP_" + names.get(at))
                                .collect(Collectors.joining("|"));
                out.write("RC\t" + states.get(random.nextInt(states.size())) + "\t"
                        + states.get(random.nextInt(states.size())) + "\t" + mask + "\n");
            }
        }
        return table;
    }

    /** The launcher becomes the JVM, so the process that is watched is the one that does the work. */
    private static void measure(String name, String... command) throws IOException, InterruptedException {
        long startNs = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        long peakKb = 0;
        Duration cpu = Duration.ZERO;
        while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
            cpu = process.info().totalCpuDuration().orElse(cpu);
            peakKb = Math.max(peakKb, peakKb(process));
        }
        System.out.printf(
                "%-28s %5.2f s, %.2f s of CPU, %d MB resident, status %d%n",
                name, (System.nanoTime() - startNs) / 1e9, cpu.toMillis() / 1e3, peakKb / 1024, process.exitValue());
    }

    private static long peakKb(Process process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) : 0;
        } catch (IOException ended) {
            return 0;
        }
    }

    private static String output(String... command) throws IOException, InterruptedException {
        Path errors = WORK.resolve("errors");
        Process process =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command[0] + " failed: " + Files.readString(errors));
        }
        return text;
    }

    private static void remove(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }
}
