package io.qpkit.cli.verify;

import io.qpkit.cli.console.ExitStatus;
import io.qpkit.cli.console.Streams;
import io.qpkit.internal.kit.run.HostChecks;
import io.qpkit.internal.kit.run.RunSettings;
import io.qpkit.internal.kit.run.Runner;
import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.suite.Suite;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.verify.Bounds;
import io.qpkit.internal.model.verify.Exploration;
import io.qpkit.internal.model.verify.Explorer;
import io.qpkit.internal.model.verify.Invariant;
import io.qpkit.rules.InputException;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.QpType;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = "Explores every state of the model within small bounds, and checks its invariants.",
        footer = {"  qpkit verify", "  qpkit verify --sends 1 --receives 2"})
public final class VerifyCommand implements Callable<Integer> {
    private static final int MOST_REQUESTS = 3;

    private final Streams streams;

    @Option(
            names = "--sends",
            paramLabel = "N",
            description = "How many sends QP a posts in all. Default: ${DEFAULT-VALUE}.")
    private int sends = Bounds.STANDARD.sends();

    @Option(
            names = "--receives",
            paramLabel = "N",
            description = "How many receives QP b posts in all. Default: ${DEFAULT-VALUE}.")
    private int receives = Bounds.STANDARD.receives();

    public VerifyCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws DeviceUnavailableException {
        if (Math.min(sends, receives) < 0 || Math.max(sends, receives) > MOST_REQUESTS) {
            throw new InputException("--sends and --receives are from 0 to " + MOST_REQUESTS);
        }
        // As many states as the heap holds, so that larger bounds need only a larger heap.
        Bounds bounds = new Bounds(sends, receives, (int)
                Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / Bounds.BYTES_PER_STATE));
        return verify(RuleBook.standard(), bounds, streams.out()) ? ExitStatus.OK : ExitStatus.DOES_NOT_CONFORM;
    }

    public static boolean verify(RuleBook rules, Bounds bounds, PrintWriter out) throws DeviceUnavailableException {
        out.println("Bounds: two QPs of one type; sends by a: " + bounds.sends()
                + " (signaled, unsignaled or with a bad lkey); receives by b: " + bounds.receives()
                + " (long enough or not); any modifies, polls and destroys");
        Map<Invariant, List<String>> violations = new EnumMap<>(Invariant.class);
        Set<Rule> unfired = new LinkedHashSet<>(HostChecks.rulesOfVerbs(rules));
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            out.flush();
            Exploration walk = Explorer.explore(rules, type, bounds);
            if (!walk.complete() && walk.violations().isEmpty()) {
                throw new InputException(type + " has more than " + bounds.states()
                        + " states within these bounds; lower them, or raise the heap with QPKIT_JAVA_OPTS=-Xmx4g");
            }
            out.println(type + ": " + walk.states() + " states, " + walk.edges() + " edges");
            walk.violations()
                    .forEach((invariant, trace) ->
                            violations.putIfAbsent(invariant, Seq.concat(List.of("create_qp a, b: " + type), trace)));
            unfired.removeAll(walk.fired());
        }
        for (Invariant invariant : Invariant.values()) {
            out.println((violations.containsKey(invariant) ? "FAIL  " : "ok    ") + invariant.sentence());
            violations.getOrDefault(invariant, List.of()).forEach(step -> out.println("        " + step));
        }
        out.flush();
        // A broken model would fail the cases that are to be its witnesses.
        return violations.isEmpty() && everyRuleFires(rules, unfired, out);
    }

    /** Rules that need more than the bounds hold, such as an SRQ, need a case of the suite as their witness. */
    private static boolean everyRuleFires(RuleBook rules, Set<Rule> unfired, PrintWriter out)
            throws DeviceUnavailableException {
        int beyondBounds = unfired.size();
        List<Case> cases = new ArrayList<>(Suite.cases(rules));
        cases.sort(Comparator.comparing(
                each -> each.id().startsWith("transition/") && !each.id().startsWith("transition/uc/sqd")));
        try (Runner runner = Runner.open(rules, SoftRoce::inMemory, RunSettings.standard())) {
            for (Iterator<Case> next = cases.iterator(); next.hasNext() && !unfired.isEmpty(); ) {
                runner.run(next.next()).rules().forEach(unfired::remove);
            }
        }
        out.println((unfired.isEmpty() ? "ok    " : "FAIL  ") + "every rule can fire: "
                + (HostChecks.rulesOfVerbs(rules).size() - beyondBounds) + " in the exploration, "
                + (beyondBounds - unfired.size())
                + " more in the suite on soft");
        unfired.forEach(rule -> out.println("        never: " + rule));
        return unfired.isEmpty();
    }
}
