package io.qpkit.model.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.model.Model;
import io.qpkit.internal.model.Verdict;
import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.internal.model.rule.Violation;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Handle;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the model has made of the observations so far. No other class of the rule tests names the model's own types. */
record Judgement(Model model, List<RuleHit> hits, List<Rule> broken, String expected) {
    private static final RuleIndex RULES = new RuleIndex(RuleBook.standard());
    private static final Labels LABELS = new Labels() {
        @Override
        public String of(Handle handle) {
            return handle.toString();
        }

        @Override
        public String at(long addr) {
            return "0x" + Long.toHexString(addr);
        }
    };

    static Judgement of(DeviceInfo device) {
        return new Judgement(Model.of(RULES, device, LABELS), List.of(), List.of(), "");
    }

    Judgement after(Observation observation) {
        Verdict verdict = model.judge(observation);
        assertThat(verdict.violations().isEmpty() ? verdict.dropouts() : List.of())
                .isEmpty();
        return new Judgement(
                verdict.next(),
                hitsAnd(verdict.hits()).toList(),
                verdict.violations().stream().map(Violation::rule).toList(),
                verdict.violations().stream().map(Violation::expected).collect(Collectors.joining("; ")));
    }

    boolean applied(Rule rule) {
        return hitsAnd(model.conclude().hits()).anyMatch(hit -> hit.rule().equals(rule));
    }

    List<String> outcomes(Rule rule) {
        return hitsAnd(model.conclude().hits())
                .filter(hit -> hit.rule().equals(rule))
                .flatMap(hit -> Stream.ofNullable(hit.outcome()))
                .distinct()
                .toList();
    }

    private Stream<RuleHit> hitsAnd(List<RuleHit> more) {
        return Stream.concat(hits.stream(), more.stream());
    }
}
