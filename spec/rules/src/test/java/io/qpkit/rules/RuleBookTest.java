package io.qpkit.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qpkit.internal.rules.RuleTables;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleBookTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            transitions.yaml | XRC_TGT: [TIMEOUT]        | XRC_TGT: [TIMEOT]         | unknown attribute 'TIMEOT'; did you mean TIMEOUT?
            transitions.yaml | XRC_TGT: [TIMEOUT]        | XRC_TGT: [SQ_PSN]         | SQ_PSN is stated twice for XRC_TGT
            transitions.yaml | XRC_TGT: [TIMEOUT]        | conected: [TIMEOUT]       | did you mean connected?
            transitions.yaml | {from: RTS, to: RTS,      | {from: RTR, to: RTS,      | cell RTR -> RTS is stated twice; first at transitions.yaml:
            flush.yaml       | id: flush.recv.in-order   | id: transition.invalid    | duplicate: rule id transition.invalid is already stated at transitions.yaml:
            flush.yaml       | id: flush.recv.in-order   | id: Flush In Order        | is not lower-case words
            flush.yaml       | level: may                | level: might              | unknown level 'might'
            flush.yaml       | version: 1                | version: 2                | format version 2 is unknown
            flush.yaml       | source: rxe_qp_reset, rvt | sorce: rxe_qp_reset, rvt  | unknown key 'sorce'; did you mean source?
            operations.yaml  | INIT: [POST_RECV]         | INIT: [POST_RCV]          | did you mean POST_RECV?
            attributes.yaml  | max: phys_port_cnt        | max: phys_ports           | unknown limit 'phys_ports'
            faults.yaml      | {status: LOC_PROT_ERR, st | {status: LOC_PROT, st     | did you mean LOC_PROT_ERR?
            faults.yaml      | LOC_PROT_ERR, state: ERR  | LOC_PROT_ERR, state: RTS  | a fault leads to ERR or SQE
            """)
    void aBrokenFileIsRefusedWithFileLineAndCause(String file, String sound, String broken, String cause) {
        Map<String, String> files = RuleTables.standardFiles();
        String text = files.get(file);
        int at = text.indexOf(sound);
        long line = text.substring(0, at + 1).lines().count();
        files.put(file, text.substring(0, at) + broken + text.substring(at + sound.length()));
        assertThatThrownBy(() -> RuleTables.read(files))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith(file + ":" + line + ": ")
                .hasMessageContaining(cause);
    }

    @Test
    void everyRuleIsOneSentenceAndEveryShouldListsADeparture() {
        assertThat(RuleBook.standard().rules()).isNotEmpty().allSatisfy(rule -> {
            assertThat(rule.sentence()).endsWith(".").doesNotContain(". ");
            assertThat(rule.outcomes().size() > 1).as(rule.id()).isEqualTo(rule.level() != Level.MUST);
        });
    }

    @Test
    void theLevelAloneDecidesWhatAnOutcomeCosts() {
        assertThat(timeoutRule("should").admits("accepted")).isTrue();
        assertThat(timeoutRule("should").warnsOf("accepted")).isTrue();
        assertThat(timeoutRule("should").warnsOf("refused")).isFalse();
        assertThat(timeoutRule("must").admits("accepted")).isFalse();
        assertThat(timeoutRule("may").warnsOf("accepted")).isFalse();
        assertThat(timeoutRule("may").admits("masked")).isFalse();
    }

    private static Rule timeoutRule(String level) {
        Map<String, String> files = RuleTables.standardFiles();
        files.compute(
                "attributes.yaml",
                (name, text) -> text.replace("range.timeout\n    level: should", "range.timeout\n    level: " + level));
        return RuleTables.read(files).rule("range.timeout");
    }
}
