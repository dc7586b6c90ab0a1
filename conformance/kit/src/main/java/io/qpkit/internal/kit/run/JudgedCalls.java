package io.qpkit.internal.kit.run;

import io.qpkit.internal.host.HostLostException;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.model.Model;
import io.qpkit.internal.model.Verdict;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.observation.ObservedPart;
import io.qpkit.internal.model.rule.RuleHit;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.rules.Cell;
import io.qpkit.rules.Rule;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.OutOfReachException;
import io.qpkit.verbs.VerbsException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes each call of a case, has the model judge it, and keeps the score. */
final class JudgedCalls {
    /** A call that returns something. */
    interface Query<T> {
        T call() throws VerbsException;
    }

    /** A call that returns nothing. */
    interface Command {
        void call() throws VerbsException;
    }

    /** Either a value or a refusal. */
    record Answer<T>(@Nullable T value, @Nullable VerbsException refusal) {
        @Nullable
        Errno errno() {
            return refusal == null ? null : refusal.errno();
        }

        int badWr() {
            return refusal == null ? 0 : refusal.badWr();
        }

        String text(Function<T, String> describe) {
            return value == null ? String.valueOf(errno()) : describe.apply(value);
        }
    }

    /** A call that has been made, with what came of it. */
    record Seen(Call call, Supplier<String> result, Observation observation) {}

    /** A call that a race will make. */
    record Deferred(Call text, Supplier<Seen> call) {}

    private final RuleIndex laws;
    private final Transcript transcript;
    private final Model start;
    private final List<Observation> observations = new ArrayList<>();
    private final Set<RuleHit> notes = new LinkedHashSet<>();
    private final Set<Cell> cells = new HashSet<>();
    private final List<Finding> warnings = new ArrayList<>();
    private final Map<Integer, Observation> certainInstead = new HashMap<>();
    private Model model;
    private @Nullable Rule violated;
    private @Nullable List<Deferred> deferred;
    private @Nullable ObservedPart culprit;

    JudgedCalls(RuleIndex laws, DeviceInfo device, Labels labels, Transcript transcript) {
        this.laws = laws;
        this.transcript = transcript;
        this.start = Model.of(laws, device, labels);
        this.model = start;
    }

    Model model() {
        return model;
    }

    /** Makes a call that the device may refuse. One that throws anything else ends the case. */
    <T> Answer<T> ask(Call call, Query<T> query) {
        transcript.begin(call);
        try {
            return answer(query);
        } catch (OutOfReachException unreachable) {
            throw CaseStopped.skip(String.valueOf(unreachable.getMessage()));
        } catch (HostLostException lost) {
            throw unanswered(call, String.valueOf(lost.getMessage()));
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError thrown) {
            throw unanswered(call, "threw " + thrown);
        } finally {
            transcript.end();
        }
    }

    /** Makes a call that a sound device never refuses. */
    <T> T demand(Call call, Query<T> query) {
        Answer<T> answer = ask(call, query);
        if (answer.value() == null) {
            throw unanswered(call, String.valueOf(answer.errno()));
        }
        return answer.value();
    }

    Answer<String> attempt(Call call, Command command) {
        return ask(call, saying(command));
    }

    /** Makes and judges a call, and says whether the device accepted it. */
    boolean tell(Call call, Command command, Function<Answer<String>, Observation> observe) {
        return issue(
                                call,
                                saying(command),
                                answer -> answer.text(ok -> ok)
                                        + (answer.badWr() == 0
                                                ? ""
                                                : answer.badWr() < 0 ? ", bad_wr unset" : " bad_wr=" + answer.badWr()),
                                observe)
                        .value()
                != null;
    }

    /** Makes and judges a call that creates an object. */
    <H extends Handle> Observation.Made<H> make(
            Call call, Query<H> query, Function<Observation.Made<H>, Observation> observe) {
        // What a racing call needs, such as its buffer, is made before the race.
        List<Deferred> lane = deferred;
        deferred = null;
        Answer<H> answer = issue(
                call,
                query,
                made -> made.text(CallText::made),
                made -> observe.apply(new Observation.Made<>(made.value(), made.errno())));
        deferred = lane;
        return new Observation.Made<>(answer.value(), answer.errno());
    }

    /** Makes and judges a call or, while a race is being prepared, holds it back and gives no answer. */
    <T> Answer<T> issue(
            Call call, Query<T> query, Function<Answer<T>, String> text, Function<Answer<T>, Observation> observe) {
        if (deferred != null) {
            deferred.add(new Deferred(call, () -> {
                Answer<T> answer = answer(query);
                return new Seen(call, () -> text.apply(answer), observe.apply(answer));
            }));
            return new Answer<>(null, null);
        }
        Answer<T> answer;
        try {
            answer = ask(call, query);
        } catch (CaseStopped stopped) {
            // A reproducer has to make the call that got no answer.
            observations.add(observe.apply(new Answer<>(null, new VerbsException(Errno.EINVAL, "no answer"))));
            culprit = ObservedPart.WHOLE;
            throw stopped;
        }
        record(call, () -> text.apply(answer), observe.apply(answer));
        return answer;
    }

    /** The calls that the work would have issued. */
    List<Deferred> defer(Runnable work) {
        List<Deferred> lane = new ArrayList<>();
        deferred = lane;
        try {
            work.run();
        } finally {
            deferred = null;
        }
        return lane;
    }

    void recordRace(Call race, List<List<Seen>> lanes) {
        mention(race, "ok");
        lanes.forEach(lane -> lane.forEach(seen -> transcript.add(seen.call(), seen.result())));
        judge(new Observation.Raced(Seq.map(lanes, lane -> Seq.map(lane, Seen::observation))));
    }

    void record(Call call, Supplier<String> result, Observation observation) {
        transcript.add(call, result);
        judge(observation);
    }

    void judge(Observation observation) {
        judge(observation, model.judge(observation));
    }

    /** Takes a verdict that the caller already has from {@link #model}. */
    void judge(Observation observation, Verdict verdict) {
        observations.add(observation);
        if (verdict instanceof Verdict.Accepted accepted) {
            model = accepted.next();
            note(accepted.notes());
        } else if (verdict instanceof Verdict.Violated violation) {
            violated = violation.rule();
            culprit = violation.culprit();
            throw failure(violation.rule(), violation.expected());
        } else if (verdict instanceof Verdict.Undecided undecided) {
            throw CaseStopped.skip("the rules do not say what follows: " + undecided.why());
        }
    }

    void mention(Call call, String result) {
        transcript.add(call, () -> result);
    }

    void mention(Call call, Supplier<String> result) {
        transcript.add(call, result);
    }

    void entered(Cell cell) {
        cells.add(cell);
    }

    void conclude() {
        note(model.conclude());
        notes.add(laws.kept(RuleId.DEVICE_ANSWERS));
    }

    CaseStopped failure(Rule rule, String expected) {
        return CaseStopped.fail(new Finding(rule, transcript.tail(), expected));
    }

    CaseStopped unanswered(Call call, String what) {
        mention(call, what);
        return failure(laws.rule(RuleId.DEVICE_ANSWERS), "an answer");
    }

    /** Notes that the next observation takes a short wait for a long one, and what would be certain instead. */
    void assume(Observation certain) {
        certainInstead.put(observations.size(), certain);
    }

    /** Whether the violation would be none, or another, if the device had only needed more time than a short wait gave it. */
    boolean blamesHaste() {
        Model patient = start;
        for (int at = 0; at < observations.size() && !certainInstead.isEmpty(); at++) {
            Verdict verdict = patient.judge(certainInstead.getOrDefault(at, observations.get(at)));
            if (!(verdict instanceof Verdict.Accepted accepted)) {
                return !(verdict instanceof Verdict.Violated still)
                        || (violated != null && !still.rule().equals(violated));
            }
            patient = accepted.next();
        }
        return !certainInstead.isEmpty() && violated != null;
    }

    CaseRecord score() {
        return new CaseRecord(List.copyOf(notes), Set.copyOf(cells), List.copyOf(warnings));
    }

    @Nullable
    Evidence evidence(DeviceInfo device, Labels labels) {
        return culprit == null ? null : new Evidence(device, List.copyOf(observations), culprit, labels);
    }

    /** All that was seen, whether or not it broke a rule. */
    Evidence observed(DeviceInfo device, Labels labels) {
        return new Evidence(device, List.copyOf(observations), ObservedPart.WHOLE, labels);
    }

    private static <T> Answer<T> answer(Query<T> query) {
        try {
            return new Answer<>(Objects.requireNonNull(query.call(), "the call returned null"), null);
        } catch (VerbsException refusal) {
            return new Answer<>(null, refusal);
        }
    }

    private static Query<String> saying(Command command) {
        return () -> {
            command.call();
            return "ok";
        };
    }

    private void note(List<RuleHit> fresh) {
        for (RuleHit note : fresh) {
            if (notes.add(note) && note.isDeparture()) {
                warnings.add(new Finding(note.rule(), transcript.tail(), departure(note), note.outcome()));
            }
        }
    }

    private static String departure(RuleHit note) {
        List<Rule.Outcome> outcomes = note.rule().outcomes();
        String remark = outcomes.stream()
                .filter(outcome -> outcome.name().equals(note.outcome()))
                .findFirst()
                .orElseThrow()
                .description();
        return "'" + outcomes.get(0).name() + "', not '" + note.outcome() + "' (" + remark + ")";
    }
}
