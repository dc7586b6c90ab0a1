package io.qpkit.bench.model;

import io.qpkit.internal.kit.fuzz.Execution;
import io.qpkit.internal.kit.fuzz.Fuzzer;
import io.qpkit.internal.kit.run.RunSettings;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.DeviceUnavailableException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Locale;

/** Fuzzes {@code soft} in equal rounds, and prints each round's rate and the heap that is live after it. */
public final class FuzzRate {
    private static final int ROUNDS = 10;
    private static final int SCENARIOS_PER_ROUND = 2000;

    private FuzzRate() {}

    public static void main(String[] arguments) throws DeviceUnavailableException {
        RuleBook rules = RuleBook.standard();

        try (Runner runner = Runner.open(rules, SoftRoce::inMemory, RunSettings.standard())) {
            Fuzzer fuzzer = new Fuzzer(rules, runner.device(), Execution.by(runner, null), 1);
            for (int round = 1; round <= ROUNDS; round++) {
                long stepsBefore = fuzzer.steps();
                long cpuBeforeNs = cpuNs();
                while (fuzzer.runs() < (long) round * SCENARIOS_PER_ROUND) {
                    fuzzer.next(fuzzer.runs(), () -> false);
                }
                double rate = (fuzzer.steps() - stepsBefore) * 1e9 / (cpuNs() - cpuBeforeNs);
                System.gc();
                System.out.printf(
                        Locale.ROOT,
                        "%,10d steps %,8.0f steps per CPU second %6.1f MB live %d findings%n",
                        fuzzer.steps(),
                        rate,
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
                        fuzzer.findings().size());
            }
        }
    }

    /** Of the program's own threads, which take turns. The compiler's and the collector's are not among them. */
    private static long cpuNs() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds())
                .map(threads::getThreadCpuTime)
                .sum();
    }
}
