package io.qpkit.model.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.rules.Level;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/**
 * The base of the rule tests. A test sets a device up and then gives examples of what the device might do next. Each
 * example starts from that same point, and is about the rule that {@link Proves} names. A test fails unless its examples
 * show the rule kept, the rule broken, and every outcome that the rule lists.
 */
public abstract class RuleExamples extends HandFedDevice {
    private final Set<String> outcomesShown = new HashSet<>();
    private Rule rule;
    private boolean kept;
    private boolean broken;

    @BeforeEach
    final void findRule(TestInfo test) {
        begin(test.getTestMethod().orElseThrow().getAnnotation(Proves.class).value());
    }

    final void begin(String id) {
        rule = RuleBook.standard().rule(id);
        openRoce();
    }

    @AfterEach
    final void checkExamples() {
        unbroken();
        assertThat(kept).as("an example keeps %s", rule).isTrue();
        assertThat(broken).as("an example breaks %s", rule).isTrue();
        assertThat(outcomesShown)
                .as("the outcomes of %s that have an example", rule)
                .containsAll(rule.outcomes().stream().map(Rule.Outcome::name).toList());
    }

    /** The example is legal, and the model credits the rule, with the outcome that the rule asks for if it lists any. */
    protected final void accepts(Runnable example) {
        assertThat(rule.level()).as("a may rule records an outcome").isNotEqualTo(Level.MAY);
        Judgement result = legal(example);
        List<String> askedFor =
                rule.outcomes().stream().limit(1).map(Rule.Outcome::name).toList();
        assertThat(result.applied(rule)).as("the model applied %s", rule).isTrue();
        assertThat(result.outcomes(rule)).as("the outcomes of %s", rule).isSubsetOf(askedFor);
        outcomesShown.addAll(askedFor);
        kept = true;
    }

    /** The example is legal under a {@code may} rule, and the model records that outcome alone. */
    protected final void records(String outcome, Runnable example) {
        takes(Level.MAY, outcome, example);
        kept = true;
    }

    /** The example departs from a {@code should} rule in a way that the rule lists, so it earns a warning. */
    protected final void warns(String outcome, Runnable example) {
        takes(Level.SHOULD, outcome, example);
        assertThat(rule.warnsOf(outcome)).as("%s is a departure", outcome).isTrue();
        broken = true;
    }

    /** The last observation of the example violates the rule. */
    protected final void rejects(Runnable example) {
        violates(rule, example);
        broken = true;
    }

    /** The last observation violates another rule. Only for a {@code may} rule does that stand in for {@link #rejects}. */
    protected final void rejectsUnder(String id, Runnable example) {
        violates(RuleBook.standard().rule(id), example);
        broken |= rule.level() == Level.MAY;
    }

    /** The example is legal, and lies just outside the rule. */
    protected final void doesNotApply(Runnable example) {
        assertThat(legal(example).applied(rule))
                .as("the model applied %s", rule)
                .isFalse();
    }

    private void takes(Level level, String outcome, Runnable example) {
        assertThat(rule.level()).as("the level of %s", rule).isEqualTo(level);
        assertThat(legal(example).outcomes(rule)).as("the outcomes of %s", rule).containsExactly(outcome);
        outcomesShown.add(outcome);
    }

    private Judgement legal(Runnable example) {
        Judgement result = tryOut(example);
        assertThat(result.broken()).as("broken; expected %s", result.expected()).isEmpty();
        return result;
    }

    private void violates(Rule blamed, Runnable example) {
        Judgement result = tryOut(example);
        assertThat(result.broken()).as("broken; expected %s", result.expected()).containsOnly(blamed);
    }
}
