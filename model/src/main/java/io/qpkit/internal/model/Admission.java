package io.qpkit.internal.model;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RefusalReason;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.internal.rules.Fault;
import io.qpkit.internal.rules.FaultRule;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.transport.FaultOutcomes;
import io.qpkit.rules.Rule;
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

    private final RuleIndex laws;
    private final Rule accepts;
    private final List<Reason> musts = new ArrayList<>();
    private final List<Latitude> latitudes = new ArrayList<>();
    private final List<RuleHit> excuses = new ArrayList<>();
    private @Nullable RuleId errnoChoice;

    /** {@code accepts} is the rule that a refusal without a reason breaks. */
    Admission(RuleIndex laws, RuleId accepts) {
        this.laws = laws;
        this.accepts = laws.rule(accepts);
    }

    Admission mustRefuse(boolean applies, RuleId law, String why) {
        if (applies) {
            musts.add(new Reason(laws.rule(law), why));
        }
        return this;
    }

    Admission latitude(boolean applies, RuleId law, String why) {
        return applies ? latitude(laws.rule(law), why, Outcome.ACCEPTED) : this;
    }

    Admission latitude(Rule rule, String why, Outcome accepted) {
        latitudes.add(new Latitude(rule, why, accepted.outcome()));
        return this;
    }

    /** A refusal is in order, and an acceptance says nothing about the rule. */
    Admission mayRefuse(boolean applies, RuleId law) {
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
    Admission choosesErrno(boolean applies, RuleId law) {
        if (applies) {
            errnoChoice = law;
        }
        return this;
    }

    /** Those that leave no choice come first. */
    List<RefusalReason> grounds() {
        return Seq.concat(
                Seq.map(musts, reason -> new RefusalReason(reason.rule(), reason.why(), null)),
                Seq.map(
                        latitudes,
                        latitude -> new RefusalReason(latitude.rule(), latitude.why(), latitude.accepted())));
    }

    Ruling judge(DeviceState world, @Nullable Errno refusal) {
        return refusal == null ? accepted(world) : refused(world, refusal);
    }

    private Ruling accepted(DeviceState world) {
        if (!musts.isEmpty()) {
            return refusalExpected(musts.get(0).rule(), musts.get(0).why());
        }
        DeviceState noted = world;
        for (Latitude latitude : latitudes) {
            Optional<RuleHit> note = RuleHit.of(latitude.rule(), latitude.accepted());
            if (note.isEmpty()) {
                return refusalExpected(latitude.rule(), latitude.why());
            }
            noted = noted.noting(note.get());
        }
        return Ruling.of(latitudes.isEmpty() ? noted.noting(RuleHit.kept(accepts)) : noted);
    }

    private Ruling refused(DeviceState world, Errno errno) {
        List<RuleHit> grounds = new ArrayList<>(Seq.map(musts, reason -> RuleHit.kept(reason.rule())));
        latitudes.forEach(
                latitude -> RuleHit.of(latitude.rule(), Outcome.REFUSED).ifPresent(grounds::add));
        grounds.addAll(excuses);
        Optional<RuleHit> best = grounds.stream().min(Comparator.comparing(RuleHit::isDeparture));
        if (best.isEmpty()) {
            return new Ruling.Objection(
                    latitudes.isEmpty() ? accepts : latitudes.get(0).rule(), "success");
        }
        boolean listed =
                grounds.stream().anyMatch(ground -> ground.rule().errnos().contains(errno));
        DeviceState noted = world.noting(best.get());
        noted = errnoRule(grounds)
                .flatMap(law -> RuleHit.of(laws.rule(law), errno.toString().toLowerCase(Locale.ROOT)))
                .map(noted::noting)
                .orElse(noted);
        List<DeviceState> worlds =
                noted.taking(laws.note(RuleId.REFUSAL_ERRNO, listed ? Outcome.EXACT : Outcome.OTHER));
        return worlds.isEmpty()
                ? new Ruling.Objection(
                        laws.rule(RuleId.REFUSAL_ERRNO), errnos(best.get().rule()))
                : new Ruling.Holds(worlds);
    }

    /** The rule that records which errno the device takes, where drivers are known to differ. */
    private Optional<RuleId> errnoRule(List<RuleHit> grounds) {
        if (errnoChoice != null) {
            return Optional.of(errnoChoice);
        }
        Predicate<RuleId> has =
                law -> grounds.stream().anyMatch(ground -> ground.rule().equals(laws.rule(law)));
        if (has.test(RuleId.CREATE_UNSUPPORTED_TYPE)) {
            return Optional.of(RuleId.CREATE_UNSUPPORTED_TYPE_ERRNO);
        }
        if (has.test(RuleId.SRQ_NO_OWN_QUEUE)) {
            return Optional.of(RuleId.SRQ_NO_OWN_QUEUE_ERRNO);
        }
        if (has.test(RuleId.POST_TOO_MANY_SGES) && has.test(RuleId.POST_QUEUE_FULL)) {
            return Optional.of(RuleId.POST_FULL_AND_TOO_MANY_SGES_ERRNO);
        }
        return grounds.stream().allMatch(laws.kept(RuleId.POST_TOO_MANY_SGES)::equals)
                ? Optional.of(RuleId.POST_TOO_MANY_SGES_ERRNO)
                : Optional.empty();
    }

    private static Ruling refusalExpected(Rule rule, String why) {
        return new Ruling.Objection(rule, errnos(rule) + ": " + why);
    }

    private static String errnos(Rule rule) {
        return rule.errnos().stream().map(Errno::toString).collect(Collectors.joining(" or "));
    }
}
