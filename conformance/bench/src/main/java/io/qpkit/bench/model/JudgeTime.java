package io.qpkit.bench.model;

import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.run.RunSettings;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.DeviceUnavailableException;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times scenarios on {@code soft} with a deep queue and with many busy pairs, each at two sizes ten times apart. */
public final class JudgeTime {
    private static final int REPEATS = 7;
    private static final int SENDS_PER_PAIR = 8;

    private JudgeTime() {}

    public static void main(String[] arguments) throws DeviceUnavailableException {
        try (Runner runner = Runner.open(RuleBook.standard(), SoftRoce::inMemory, RunSettings.standard())) {
            compare(runner, "sends in flight on one pair", 4096, sends -> pairs(1, sends));
            compare(runner, "busy pairs", 500, pairs -> pairs(pairs, SENDS_PER_PAIR));
        }
    }

    /** The first run is the cold one. The ratio is of medians, once the code is compiled. */
    private static void compare(Runner runner, String what, int size, IntFunction<String> scenario)
            throws DeviceUnavailableException {
        double cold = seconds(runner, scenario.apply(size));
        double[] large = new double[REPEATS];
        double[] small = new double[REPEATS];
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            large[repeat] = seconds(runner, scenario.apply(size));
            small[repeat] = seconds(runner, scenario.apply(size / 10));
        }
        Arrays.sort(large);
        Arrays.sort(small);
        System.out.printf(
                Locale.ROOT,
                "%,d %s: %.2f s cold, %.3f s warm, %.1f times as long as %,d%n",
                size,
                what,
                cold,
                large[REPEATS / 2],
                large[REPEATS / 2] / small[REPEATS / 2],
                size / 10);
    }

    private static double seconds(Runner runner, String yaml) throws DeviceUnavailableException {
        CaseResult result = runner.run(new Case("bench", ScenarioFile.parse("bench", yaml)));
        if (result.outcome() != Outcome.PASSED || !result.unjudged().isEmpty()) {
            throw new IllegalStateException("not judged whole: " + result);
        }
        return result.time().toNanos() / 1e9;
    }

    /** Every pair's sends are in flight before the first poll. */
    private static String pairs(int pairs, int sends) {
        String busy = """
                - create_cq: {cq: [a#.send, b#.recv], cqe: SENDS}
                - create_qp: {qp: [a#, b#], type: RC, max_send_wr: SENDS, max_recv_wr: SENDS}
                - bring: {qp: [a#, b#], to: RTS}
                - post_recv: {qp: b#, count: SENDS}
                - post_send: {qp: a#, count: SENDS}
                """.replace("SENDS", Integer.toString(sends));
        return Stream.of(busy, "- poll: [a#.send, b#.recv]\n")
                .flatMap(
                        steps -> IntStream.range(0, pairs).mapToObj(pair -> steps.replace("#", Integer.toString(pair))))
                .collect(Collectors.joining("", "version: 1\nsteps:\n", ""));
    }
}
