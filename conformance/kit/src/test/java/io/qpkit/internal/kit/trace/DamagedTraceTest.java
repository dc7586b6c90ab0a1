package io.qpkit.internal.kit.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.run.DeviceSource;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.DeviceOptions;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever numbers a program passes, and whichever lines are lost, the judge and the export come to an end. */
class DamagedTraceTest {
    private static final Path SAMPLE =
            Path.of("../../adapters/trace/src/test/resources/io/qpkit/internal/trace/version-1.trace");
    private static final List<String> NUMBERS = List.of(
            "0",
            "1",
            "2",
            "3",
            "4",
            "5",
            "6",
            "7",
            "9",
            "255",
            "256",
            "-1",
            "4294967295",
            "2147483648",
            "0xffffffffffffffff");
    private static final Pattern VALUE = Pattern.compile("(?<==)(0x)?\\p{XDigit}{1,16}(?= |$)");
    private static final int TRIES = 80;

    private static byte[] damaged(List<String> lines, Random random) {
        StringBuilder text = new StringBuilder(lines.get(0) + "\n");
        for (String line : lines.subList(1, lines.size())) {
            if (random.nextInt(40) != 0) {
                text.append(VALUE.matcher(line)
                                .replaceAll(value -> random.nextInt(25) == 0
                                        ? NUMBERS.get(random.nextInt(NUMBERS.size()))
                                        : value.group()))
                        .append('\n');
            }
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    @Test
    void eachIsJudgedAndSavedAsAScenarioThatReadsBack(@TempDir Path folder) throws Exception {
        List<String> lines = Files.readAllLines(SAMPLE);
        DeviceSource engine = () -> new SoftRoce().open("soft", DeviceOptions.NONE);
        Set<TraceFinding.Kind> kinds = EnumSet.noneOf(TraceFinding.Kind.class);
        for (int seed = 0; seed < TRIES; seed++) {
            byte[] trace = damaged(lines, new Random(seed));
            TraceJudge judge = new TraceJudge(RuleBook.standard());
            judge.read("t", new ByteArrayInputStream(trace));
            List<TraceFinding> findings = judge.finish();
            findings.forEach(finding -> kinds.add(finding.kind()));
            if (seed % 10 == 0) {
                Path yaml = folder.resolve(seed + ".yaml");
                TraceExport export = new TraceExport(judge, findings);
                export.read("t", new ByteArrayInputStream(trace));
                if (export.write(yaml, folder.resolve("t.c"), RuleBook.standard(), engine)
                        .get(0)
                        .startsWith("saved")) {
                    assertThat(ScenarioFile.read(yaml).steps()).isNotEmpty();
                }
            }
        }
        assertThat(kinds)
                .contains(
                        TraceFinding.Kind.REFUSED,
                        TraceFinding.Kind.BREACH,
                        TraceFinding.Kind.MISMATCH,
                        TraceFinding.Kind.UNKNOWN);
    }
}
