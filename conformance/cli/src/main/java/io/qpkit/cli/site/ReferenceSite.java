package io.qpkit.cli.site;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.qpkit.internal.explain.Glossary;
import io.qpkit.internal.rules.RuleTables;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Puts the pages together. */
public final class ReferenceSite {
    /** In the order in which people look for them. */
    static final List<QpType> TYPES = List.of(
            QpType.RC, QpType.UC, QpType.UD, QpType.RAW_PACKET, QpType.XRC_INI, QpType.XRC_TGT, QpType.GSI, QpType.SMI);

    record Page(String file, String title, String template, Object content) {}

    record MenuItem(String file, String title, boolean current) {}

    private final RuleBook rules;
    private final String version;
    private final Templates templates = new Templates();

    public ReferenceSite(RuleBook rules, String version) {
        this.rules = rules;
        this.version = version;
    }

    /** Gives the path of the first page. */
    public Path writeTo(Path path) throws DeviceUnavailableException, IOException {
        SiteFolder folder = SiteFolder.prepare(path);
        return folder.write(files(new RuleCases(rules)));
    }

    private Map<String, String> files(RuleCases cases) throws DeviceUnavailableException, IOException {
        Attributes attributes = new Attributes(rules);
        Glossary glossary = new Glossary(rules);
        List<TypePage> types = TYPES.stream()
                .map(type -> new TypePage(rules, attributes, type))
                .toList();
        List<Sequence> sequences = Sequence.all(rules);
        Drivers drivers = new Drivers(rules);
        OperationsTable operations = new OperationsTable(rules);
        Page start = new Page(
                SiteFolder.INDEX,
                "Check a modify",
                "index",
                Map.of(
                        "types",
                        TYPES,
                        "states",
                        List.of(QpState.values()),
                        "attrs",
                        List.of(Attr.values()),
                        "common",
                        types.subList(0, 3)));
        List<Page> typePages = types.stream()
                .map(type -> new Page(type.file(), type.type().name(), "type", type))
                .toList();
        List<Page> topics = List.of(
                new Page("attributes.html", "Attributes", "attributes", attributes),
                new Page("operations.html", "What each state allows", "operations", operations),
                new Page(
                        "errors.html",
                        "Errors and flushing",
                        "errors",
                        Map.of(
                                "sequences",
                                sequences,
                                "faults",
                                RuleTables.of(rules).errors())),
                new Page(
                        "completions.html",
                        "Completion statuses",
                        "terms",
                        Map.of("terms", glossary.statuses(), "function", "ibv_wc_status_str")),
                new Page(
                        "events.html",
                        "Async events",
                        "terms",
                        Map.of("terms", glossary.events(), "function", "ibv_event_type_str")),
                new Page("drivers.html", "Drivers", "drivers", drivers),
                new Page("rules.html", "Rules", "rules", new RulesPage(rules, cases, drivers)));

        Map<String, String> files = new LinkedHashMap<>();
        for (Page page : Stream.of(List.of(start), typePages, topics)
                .flatMap(List::stream)
                .toList()) {
            Map<String, Object> frame = new HashMap<>(Map.of(
                    "title", page.title(),
                    "version", version,
                    "startMenu", menu(List.of(start), page),
                    "typeMenu", menu(typePages, page),
                    "topicMenu", menu(topics, page)));
            frame.put("body", templates.fill(page.template(), frame, page.content()));
            files.put(page.file(), templates.fill("frame", frame));
        }
        for (String asset : List.of("site.css", "site.js", "mask.js", "checker.js", "rules.js")) {
            files.put(asset, Templates.resource(asset));
        }
        files.put("table.js", script("qpkitTable", CheckerData.of(rules)));
        files.put("cases.js", script("qpkitCases", cases.index()));
        files.put(
                "search.js",
                script(
                        "qpkitSearch",
                        new SearchIndex()
                                .pages(topics)
                                .types(types)
                                .attributes(attributes)
                                .glossary(glossary)
                                .sequences(sequences)
                                .drivers(drivers)
                                .rules(rules)
                                .entries()));
        sequences.forEach(sequence -> files.put(sequence.file(), sequence.yaml()));
        files.put(
                "reference.md",
                templates.fill(
                        "markdown",
                        Map.of(
                                "types",
                                types,
                                "operations",
                                operations,
                                "glossary",
                                glossary,
                                "faults",
                                RuleTables.of(rules).errors())));
        return files;
    }

    private static List<MenuItem> menu(List<Page> pages, Page current) {
        return pages.stream()
                .map(page -> new MenuItem(page.file(), page.title(), page.file().equals(current.file())))
                .toList();
    }

    /** A page under {@code file://} may load a script, but may not fetch JSON. */
    private static String script(String variable, Object data) throws IOException {
        return "const " + variable + " = " + new ObjectMapper().writeValueAsString(data) + ";\n";
    }
}
