package io.qpkit.model.internal.state;

import io.qpkit.rules.Rule;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request in a send queue.
 *
 * @param captured the payload, if it is fixed
 * @param result how it will complete, once it has been carried out or has met an error
 */
public record Send(
        Request request,
        Flags<Mark> marks,
        @Nullable List<Chunk> captured,
        @Nullable Result result) {
    public enum Mark {
        /** It had started when the QP entered SQD. */
        STARTED,
        /** Earlier sends were outstanding when it was posted. */
        FOLLOWS,
        /** It waited in SQD. */
        RESUMED,
        /** It was sent and nobody answered. */
        UNANSWERED,
        /** It is unanswered, and will not be sent again. */
        OUT_OF_TRIES,
        /** It is unanswered, and will be sent again although it has no retries. */
        REPEATS,
        /** It was sent and found no receive. */
        NOT_READY,
        /** Its retries do not run out. */
        ENDLESS,
        /** Nothing obliges the device to take it up again. */
        STALLED,
        /** The responder went away before its acknowledgement was certain. */
        ACK_IN_DOUBT,
        /** It was carried out, and no answer will reach its QP. */
        ANSWER_LOST,
        /** Its packets had been built when its region was deregistered. */
        BUILT,
        /** A read that a later, unfenced request may overtake. */
        OVERTAKEN
    }

    /**
     * How a send ends.
     *
     * @param state the state that its QP then enters, if any
     * @param rules those that ask for this end; the first is blamed for another
     */
    public record Result(
            List<WcStatus> statuses,
            @Nullable QpState state,
            List<Rule> rules,
            Cause cause,
            ExpectedCompletion.@Nullable NotBefore notBefore) {
        public static Result success(List<Rule> rules) {
            return new Result(List.of(WcStatus.SUCCESS), null, rules, Cause.REMOTE, null);
        }

        public Result notBefore(ExpectedCompletion.NotBefore time) {
            return new Result(statuses, state, rules, cause, time);
        }
    }

    /** Where a result was decided, which says what else can have left the QP. */
    public enum Cause {
        /** Before the request was sent; nothing behind it was. */
        LOCAL,
        /** By the responder, or by its silence; it took nothing behind a failed request. */
        REMOTE,
        /** While requests behind it were already under way. */
        IN_FLIGHT
    }

    /** That a decided send once waited for a receive only words a failure. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Send that
                        && request.equals(that.request)
                        && comparedMarks().equals(that.comparedMarks())
                        && Objects.equals(captured, that.captured)
                        && Objects.equals(result, that.result));
    }

    @Override
    public int hashCode() {
        return (request.hashCode() * 31 + comparedMarks().hashCode()) * 31
                + (result == null ? 0 : result.statuses().hashCode());
    }

    private Flags<Mark> comparedMarks() {
        return result == null || fails() ? marks : marks.with(Mark.NOT_READY, false);
    }

    public boolean is(Mark mark) {
        return marks.contains(mark);
    }

    public boolean wasRetried() {
        return is(Mark.UNANSWERED) || is(Mark.NOT_READY);
    }

    /** Whether its completion will stop the queue. */
    public boolean fails() {
        return result != null && result.state() != null;
    }

    public Send with(Mark mark) {
        return new Send(request, marks.with(mark, true), captured, result);
    }

    public Send without(Mark mark) {
        return is(mark) ? new Send(request, marks.with(mark, false), captured, result) : this;
    }

    public Send with(Result decided) {
        return new Send(request, marks, captured, decided);
    }
}
