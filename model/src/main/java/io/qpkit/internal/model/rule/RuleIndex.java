package io.qpkit.internal.model.rule;

import io.qpkit.internal.rules.Fault;
import io.qpkit.internal.rules.FaultRule;
import io.qpkit.internal.rules.RuleTables;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.QpType;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A rule book, indexed for the model. Making one fails at once if the book lacks a rule that the model applies. */
public final class RuleIndex {
    private final RuleBook book;
    private final Map<RuleId, Rule> rules = new EnumMap<>(RuleId.class);

    public RuleIndex(RuleBook book) {
        this.book = book;
        for (RuleId law : RuleId.values()) {
            rules.put(law, book.rule(law.id()));
        }
    }

    public RuleBook book() {
        return book;
    }

    public Rule rule(RuleId law) {
        return Objects.requireNonNull(rules.get(law));
    }

    public RuleHit kept(RuleId law) {
        return RuleHit.kept(rule(law));
    }

    /** Empty if the rule does not admit the outcome. */
    public Optional<RuleHit> note(RuleId law, Outcome way) {
        return RuleHit.of(rule(law), way);
    }

    public Optional<FaultRule> fault(Fault fault, QpType type) {
        return RuleTables.of(book).faults().stream()
                .filter(rule -> rule.fault() == fault && rule.types().contains(type))
                .findFirst();
    }
}
