package io.qpkit.internal.profile;

import io.qpkit.internal.rules.Names;
import io.qpkit.internal.rules.Node;
import io.qpkit.internal.rules.Yaml;
import io.qpkit.rules.Level;
import io.qpkit.rules.Rule;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpType;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Turns a YAML text into a profile, or says where and why it cannot. */
final class ProfileReader {
    static final int FORMAT_VERSION = 1;

    private static final Names<String> CAPABILITIES = Names.of(
            "QP type or feature",
            Names.byName(
                    Stream.concat(Arrays.stream(QpType.values()), Arrays.stream(Feature.values()))
                            .map(Enum::name)
                            .toList(),
                    name -> name));

    private final Names<Rule> rules;

    ProfileReader(RuleBook book) {
        rules = Names.of("rule", Names.byName(book.rules(), Rule::id));
    }

    Profile read(String file, String yaml) {
        Node root = Yaml.parse(file, yaml);
        root.requireVersion(FORMAT_VERSION);
        root.allowKeys(
                "version",
                "name",
                "title",
                "basis",
                "origin",
                "applies_to",
                "supports",
                "lacks",
                "limits",
                "choices",
                "departures",
                "kernel",
                "provider",
                "out_of_scope");
        // These three are for people, and only their shape is checked.
        Stream.of("kernel", "provider", "out_of_scope")
                .flatMap(key -> entries(root, key).stream())
                .forEach(note -> note.value().text());
        Map<Limit, Integer> limits = new EnumMap<>(Limit.class);
        for (Node.Entry limit : entries(root, "limits")) {
            limits.put(limit.key().as(Names.of("limit", Limit.class)), (int)
                    limit.value().number(Integer.MIN_VALUE, Integer.MAX_VALUE));
        }
        Profile.Basis basis = root.get("basis").as(Names.of("basis", Profile.Basis.class));
        return new Profile(
                root.get("name").text(),
                stated(root, "title").map(Node::text).orElse(""),
                basis,
                root.get("origin").text(),
                stated(root, "applies_to").map(ProfileReader::target).orElse(new Profile.Target(List.of(), null, null)),
                capabilities(root),
                limits,
                choices(root),
                stated(root, "departures").map(Node::items).orElse(List.of()).stream()
                        .map(node -> departure(node, basis))
                        .toList(),
                yaml);
    }

    /** A key with nothing after it, as when its last item was deleted, is as good as absent. */
    private static Optional<Node> stated(Node parent, String key) {
        return parent.find(key).filter(node -> !node.isBlank());
    }

    private static List<Node.Entry> entries(Node parent, String key) {
        return stated(parent, key).map(Node::entries).orElse(List.of());
    }

    private static List<Node> items(Node parent, String key) {
        return stated(parent, key).map(Node::itemsOrSelf).orElse(List.of());
    }

    private static List<String> texts(Node parent, String key) {
        return items(parent, key).stream().map(Node::text).toList();
    }

    private static Profile.Target target(Node node) {
        node.allowKeys("driver", "kernel", "provider");
        return new Profile.Target(
                texts(node, "driver"),
                node.find("kernel").map(Versions::read).orElse(null),
                node.find("provider").map(Versions::read).orElse(null));
    }

    private static Map<String, Boolean> capabilities(Node root) {
        Map<String, Boolean> capabilities = new LinkedHashMap<>();
        items(root, "supports").forEach(name -> capabilities.put(name.as(CAPABILITIES), true));
        for (Node name : items(root, "lacks")) {
            if (Boolean.TRUE.equals(capabilities.put(name.as(CAPABILITIES), false))) {
                throw name.error(name.text() + " is under both 'supports' and 'lacks'");
            }
        }
        return capabilities;
    }

    private Map<Rule, Set<String>> choices(Node root) {
        Map<Rule, Set<String>> choices = new LinkedHashMap<>();
        for (Node.Entry choice : entries(root, "choices")) {
            Rule rule = choice.key().as(rules);
            if (rule.level() != Level.MAY) {
                throw choice.key().error(rule + " is a '" + rule.level() + "' and leaves no choice; see 'departures'");
            }
            choice.value().allowKeys("takes", "source");
            choices.put(rule, new TreeSet<>(choice.value().get("takes").each(outcomesOf(rule))));
        }
        return choices;
    }

    private static Names<String> outcomesOf(Rule rule) {
        return Names.of(
                "outcome of " + rule,
                Names.byName(rule.outcomes().stream().map(Rule.Outcome::name).toList(), name -> name));
    }

    private Departure departure(Node node, Profile.Basis basis) {
        node.allowKeys("rule", "outcome", "when", "cases", "seen", "sometimes", "evidence", "says", "source");
        Rule rule = node.get("rule").as(rules);
        String outcome =
                node.find("outcome").map(named -> tolerated(rule, named)).orElse(null);
        List<String> cases = texts(node, "cases");
        List<String> seen = texts(node, "seen");
        if (cases.isEmpty() && node.find("cases").isPresent()) {
            throw node.get("cases").error("'cases' is empty; delete the departure if it shows nowhere");
        }
        Condition when = node.find("when").map(Condition::read).orElse(Condition.ALWAYS);
        if (outcome == null && when.equals(Condition.ALWAYS) && cases.isEmpty() && seen.isEmpty()) {
            throw node.error("this would excuse every breach of " + rule + "; narrow it with "
                    + (rule.level() == Level.SHOULD ? "'outcome', " : "") + "'when', 'cases' or 'seen'");
        }
        return new Departure(
                rule,
                outcome,
                when,
                cases.isEmpty() ? null : new Globs(cases),
                seen,
                node.find("sometimes").map(Node::flag).orElse(false),
                stated(node, "evidence")
                        .map(word -> word.as(Names.of("evidence", Departure.Evidence.class)))
                        .orElse(basis == Profile.Basis.RUN ? Departure.Evidence.SEEN : Departure.Evidence.READ),
                node.get("says").text(),
                node.get("source").text());
    }

    private static String tolerated(Rule rule, Node named) {
        if (rule.level() != Level.SHOULD) {
            throw named.error("only a 'should' has departures by name, and " + rule + " is a '" + rule.level() + "'");
        }
        String outcome = named.as(outcomesOf(rule));
        if (!rule.warnsOf(outcome)) {
            throw named.error("'" + outcome + "' is what " + rule + " asks for, and no departure");
        }
        return outcome;
    }
}
