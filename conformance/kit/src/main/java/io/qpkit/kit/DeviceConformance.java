package io.qpkit.kit;

import io.qpkit.internal.kit.fuzz.Scenarios;
import io.qpkit.internal.kit.report.FindingText;
import io.qpkit.internal.kit.result.CaseResult;
import io.qpkit.internal.kit.result.Outcome;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.ScenarioText;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceUnavailableException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Extend this to get each case of the suite as a JUnit test, and random scenarios as a jqwik property.
 *
 * <p>A case that the device cannot run is aborted with the reason, and so is one that departs only as the {@link
 * #profile} or the {@link #baseline} says. The system property {@code qpkit.filter} takes globs, separated by commas, and runs only those cases.
 */
public abstract class DeviceConformance {
    private @Nullable Examination ofProperty;

    /** For subclasses. */
    protected DeviceConformance() {}

    /** Opens the device under test. The kit closes it, and opens it afresh after each failed case. */
    protected abstract Device open() throws DeviceUnavailableException;

    /** Whether a departure from a {@code should} rule fails its test. By default it is only printed. */
    protected boolean strict() {
        return false;
    }

    /** The name of a shipped profile or the path of a profile file, whose departures are then no failures. */
    protected Optional<String> profile() {
        return Optional.empty();
    }

    /** An earlier run's report, or a list of known bugs from {@code qpkit baseline}, whose failures are then no failures. */
    protected Optional<Path> baseline() {
        return Optional.empty();
    }

    @TestFactory
    @Execution(ExecutionMode.SAME_THREAD)
    final Stream<DynamicNode> suite() throws DeviceUnavailableException {
        List<Case> cases = SuiteTests.selected(System.getProperty(SuiteTests.FILTER, "*"));
        Examination examination = examine();
        return new SuiteTests(examination, getClass()).of(cases).onClose(examination::close);
    }

    @Property(edgeCases = EdgeCasesMode.NONE)
    final void randomScenariosBreakNoRule(@ForAll("scenarios") Sample sample) throws DeviceUnavailableException {
        CaseResult result = Objects.requireNonNull(ofProperty).run(new Case(Case.FUZZ, sample.scenario()));
        if (result.outcome() == Outcome.FAILED) {
            throw new AssertionError(FindingText.all(result, "qpkit replay, on this scenario:") + sample);
        }
        // jqwik fails the property if too few scenarios are left, so a device that runs none cannot pass.
        Assume.that(result.outcome() != Outcome.SKIPPED);
    }

    @Provide
    final Arbitrary<Sample> scenarios() {
        return new Scenarios(
                        RuleBook.standard(), Objects.requireNonNull(ofProperty).device())
                .arbitrary()
                .map(Sample::new);
    }

    @BeforeProperty
    final void openForProperty() throws DeviceUnavailableException {
        ofProperty = examine();
    }

    @AfterProperty
    final void closeAfterProperty() {
        if (ofProperty != null) {
            ofProperty.close();
        }
    }

    private Examination examine() throws DeviceUnavailableException {
        return new Examination(this::open, strict(), profile(), baseline());
    }

    /** jqwik prints a failing sample, and a scenario reads best as its file. */
    record Sample(Scenario scenario) {
        @Override
        public String toString() {
            return "\n" + ScenarioText.of(scenario);
        }
    }
}
