package io.qpkit.internal.kit.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.suite.SuiteCases;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.WcStatus;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A case whose QPs the model has lost track of passes whatever the device does from then on. */
class LastCompletionTest {
    /** An overrun CQ may give anything, and the others stop a QP with a deep queue in flight. */
    private static final String NOT_JUDGED_TO_THE_END = "cq/../overrun-by-.*|busy/../receiving-at-.*";

    private int successes;
    private int spoilt;

    @Test
    void aCaseFailsIfItsLastSuccessBecomesAnErrorThatNothingExplains() throws Exception {
        List<String> caught = new ArrayList<>();
        List<String> missed = new ArrayList<>();
        try (Runner runner = Runner.open(
                Devices.RULES, () -> Devices.changing(SoftRoce.inMemory(), this::spoil), RunSettings.standard())) {
            for (Case each : SuiteCases.sample(20)) {
                // A race does not give the same completions twice.
                if (!each.id().startsWith("race/") && run(runner, each, 0) != Outcome.SKIPPED && successes > 0) {
                    (run(runner, each, successes) == Outcome.FAILED ? caught : missed).add(each.id());
                }
            }
        }

        assertThat(missed).allMatch(id -> id.matches(NOT_JUDGED_TO_THE_END));
        assertThat(caught).hasSizeGreaterThan(100);
    }

    private Outcome run(Runner runner, Case each, int toSpoil) throws Exception {
        successes = 0;
        spoilt = toSpoil;
        return runner.run(each, Pace.SEARCHING, null).result().outcome();
    }

    private List<Completion> spoil(Completion wc) {
        return List.of(
                wc.status() == WcStatus.SUCCESS && ++successes == spoilt
                        ? Completion.failed(wc.wrId(), WcStatus.INV_EECN_ERR, wc.qpNum())
                        : wc);
    }
}
