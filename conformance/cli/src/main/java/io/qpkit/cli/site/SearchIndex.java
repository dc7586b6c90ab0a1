package io.qpkit.cli.site;

import io.qpkit.internal.explain.Glossary;
import io.qpkit.internal.explain.Term;
import io.qpkit.rules.RuleBook;
import java.util.ArrayList;
import java.util.List;

/** What the search box can find. Of equal matches, the one that was added first is shown first. */
final class SearchIndex {
    /** A word that is in {@code title} counts for more than one in {@code text}. */
    record Entry(String kind, String title, String href, String text) {}

    private final List<Entry> entries = new ArrayList<>();

    SearchIndex pages(List<ReferenceSite.Page> pages) {
        pages.forEach(page -> add("page", page.title(), page.file(), ""));
        add("page", "Timer codes", "attributes.html#timers", "The times that timeout and min_rnr_timer stand for");
        return this;
    }

    SearchIndex types(List<TypePage> types) {
        for (TypePage type : types) {
            add("type", type.type().name(), type.file(), type.about());
            type.transitions()
                    .forEach(each -> add(
                            "transition",
                            type.type() + " " + each.name(),
                            type.file() + "#" + each.anchor(),
                            each.cell().minimal() + " (" + each.bits() + ")"));
        }
        return this;
    }

    SearchIndex attributes(Attributes attributes) {
        for (Attributes.Attribute each : attributes.all()) {
            String name = "IBV_QP_" + each.attr();
            add("attribute", name + " (" + each.bit() + ")", "attributes.html#" + name, each.means());
        }
        return this;
    }

    SearchIndex glossary(Glossary glossary) {
        glossary.statuses().forEach(term -> add("status", "completions.html", term));
        glossary.events().forEach(term -> add("event", "events.html", term));
        return this;
    }

    SearchIndex sequences(List<Sequence> sequences) {
        sequences.forEach(each -> add("sequence", each.title(), "errors.html#" + each.name(), ""));
        return this;
    }

    SearchIndex drivers(Drivers drivers) {
        drivers.profiles()
                .forEach(profile -> add("driver", profile.name(), "drivers.html#" + profile.name(), profile.title()));
        return this;
    }

    SearchIndex rules(RuleBook rules) {
        rules.rules()
                .forEach(rule ->
                        add("rule", rule.id(), "rules.html#" + rule.id(), rule.sentence() + " " + rule.source()));
        return this;
    }

    List<Entry> entries() {
        return List.copyOf(entries);
    }

    private void add(String kind, String page, Term term) {
        add(kind, term.name() + " (" + term.code() + ")", page + "#" + term.name(), term.text() + ". " + term.means());
    }

    private void add(String kind, String title, String href, String text) {
        entries.add(new Entry(kind, title, href, text));
    }
}
