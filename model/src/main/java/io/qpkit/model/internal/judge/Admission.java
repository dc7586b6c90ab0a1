package io.qpkit.model.internal.judge;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Laws;
import io.qpkit.model.internal.law.Note;
import io.qpkit.model.internal.law.Way;
import io.qpkit.model.internal.state.Seq;
import io.qpkit.model.internal.state.World;
import io.qpkit.model.internal.transport.FaultOutcomes;
import io.qpkit.rules.Rule;
import io.qpkit.rules.internal.Fault;
import io.qpkit.rules.internal.FaultRule;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.QpType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers the reasons for which a call must or may be refused, and then judges the device's answer. */
final class Admission {
    private record Reason(Rule rule, String why) {}

    /** A rule with outcomes: {@code refused}, and the one that an acceptance counts as. */
    private record Latitude(Rule rule, String why, String accepted) {}

    private final Laws laws;
    private final Rule accepts;
    private final List<Reason> musts = new ArrayList<>();
    private final List<Latitude> latitudes = new ArrayList<>();
    private final List<Note> excuses = new ArrayList<>();
    private @Nullable Law errnoChoice;

    /** {@code accepts} is the rule that a refusal without a reason breaks. */
    Admission(Laws laws, Law accepts) {
        this.laws = laws;
        this.accepts = laws.rule(accepts);
    }

    Admission mustRefuse(boolean applies, Law law, String why) {
        if (applies) {
            musts.add(new Reason(laws.rule(law), why));
        }
        return this;
    }

    Admission latitude(boolean applies, Law law, String why) {
        return applies ? latitude(laws.rule(law), why, Way.ACCEPTED) : this;
    }

    Admission latitude(Rule rule, String why, Way accepted) {
        latitudes.add(new Latitude(rule, why, accepted.outcome()));
        return this;
    }

    /** A refusal is in order, and an acceptance says nothing about the rule. */
    Admission mayRefuse(boolean applies, Law law) {
        if (applies) {
            excuses.add(laws.kept(law));
        }
        return this;
    }

    Admission mayRefuse(List<Fault> faults, QpType type) {
        for (Fault fault : faults) {
            laws.fault(fault, type)
                    .ifPresent(rule -> excuses.addAll(FaultOutcomes.notes(rule, FaultRule.Effect.REFUSED)));
        }
        return this;
    }

    /** A refusal's errno is recorded as an outcome of that rule. */
    Admission choosesErrno(boolean applies, Law law) {
        if (applies) {
            errnoChoice = law;
        }
        return this;
    }

    /** Those that leave no choice come first. */
    List<Ground> grounds() {
        return Seq.concat(
                Seq.map(musts, reason -> new Ground(reason.rule(), reason.why(), null)),
                Seq.map(latitudes, latitude -> new Ground(latitude.rule(), latitude.why(), latitude.accepted())));
    }

    Ruling judge(World world, @Nullable Errno refusal) {
        return refusal == null ? accepted(world) : refused(world, refusal);
    }

    private Ruling accepted(World world) {
        if (!musts.isEmpty()) {
            return refusalExpected(musts.get(0).rule(), musts.get(0).why());
        }
        World noted = world;
        for (Latitude latitude : latitudes) {
            Optional<Note> note = Note.of(latitude.rule(), latitude.accepted());
            if (note.isEmpty()) {
                return refusalExpected(latitude.rule(), latitude.why());
            }
            noted = noted.noting(note.get());
        }
        return Ruling.of(latitudes.isEmpty() ? noted.noting(Note.kept(accepts)) : noted);
    }

    private Ruling refused(World world, Errno errno) {
        List<Note> grounds = new ArrayList<>(Seq.map(musts, reason -> Note.kept(reason.rule())));
        latitudes.forEach(latitude -> Note.of(latitude.rule(), Way.REFUSED).ifPresent(grounds::add));
        grounds.addAll(excuses);
        Optional<Note> best = grounds.stream().min(Comparator.comparing(Note::isDeparture));
        if (best.isEmpty()) {
            return new Ruling.Objection(
                    latitudes.isEmpty() ? accepts : latitudes.get(0).rule(), "success");
        }
        boolean listed =
                grounds.stream().anyMatch(ground -> ground.rule().errnos().contains(errno));
        World noted = world.noting(best.get());
        noted = errnoRule(grounds)
                .flatMap(law -> Note.of(laws.rule(law), errno.toString().toLowerCase(Locale.ROOT)))
                .map(noted::noting)
                .orElse(noted);
        List<World> worlds = noted.taking(laws.note(Law.REFUSAL_ERRNO, listed ? Way.EXACT : Way.OTHER));
        return worlds.isEmpty()
                ? new Ruling.Objection(
                        laws.rule(Law.REFUSAL_ERRNO), errnos(best.get().rule()))
                : new Ruling.Holds(worlds);
    }

    /** The rule that records which errno the device takes, where drivers are known to differ. */
    private Optional<Law> errnoRule(List<Note> grounds) {
        if (errnoChoice != null) {
            return Optional.of(errnoChoice);
        }
        Predicate<Law> has =
                law -> grounds.stream().anyMatch(ground -> ground.rule().equals(laws.rule(law)));
        if (has.test(Law.CREATE_UNSUPPORTED_TYPE)) {
            return Optional.of(Law.CREATE_UNSUPPORTED_TYPE_ERRNO);
        }
        if (has.test(Law.SRQ_NO_OWN_QUEUE)) {
            return Optional.of(Law.SRQ_NO_OWN_QUEUE_ERRNO);
        }
        if (has.test(Law.POST_TOO_MANY_SGES) && has.test(Law.POST_QUEUE_FULL)) {
            return Optional.of(Law.POST_FULL_AND_TOO_MANY_SGES_ERRNO);
        }
        return grounds.stream().allMatch(laws.kept(Law.POST_TOO_MANY_SGES)::equals)
                ? Optional.of(Law.POST_TOO_MANY_SGES_ERRNO)
                : Optional.empty();
    }

    private static Ruling refusalExpected(Rule rule, String why) {
        return new Ruling.Objection(rule, errnos(rule) + ": " + why);
    }

    private static String errnos(Rule rule) {
        return rule.errnos().stream().map(Errno::toString).collect(Collectors.joining(" or "));
    }
}
