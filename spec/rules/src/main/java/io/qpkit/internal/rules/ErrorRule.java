package io.qpkit.internal.rules;

import io.qpkit.rules.Rule;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one error does on QPs of some types. */
public record ErrorRule(Rule rule, RequestError error, List<QpType> types, List<Outcome> outcomes) {
    public enum Effect {
        /** The sides of the outcome say what happens. */
        FAILS,
        /** The post is refused. */
        REFUSED,
        /** The request runs as if there were no error. */
        IGNORED,
        /** The request stays in its queue. */
        WAITS
    }

    /** What one QP shows. */
    public record Side(List<WcStatus> statuses, @Nullable QpState state, List<EventType> events) {
        static Side read(Node node) {
            node.allowKeys("status", "state", "event");
            QpState state =
                    node.find("state").map(name -> name.as(Names.STATES)).orElse(null);
            if (state != null && state != QpState.ERR && state != QpState.SQE) {
                throw node.error("a fault leads to ERR or SQE, not to " + state);
            }
            return new Side(
                    node.get("status").each(Names.STATUSES),
                    state,
                    node.find("event").map(list -> list.each(Names.EVENTS)).orElse(List.of()));
        }

        @Override
        public String toString() {
            return statuses.stream().map(WcStatus::name).collect(Collectors.joining(" or "))
                    + (state == null ? "" : ", enters " + state);
        }
    }

    public record Outcome(
            String name,
            Effect effect,
            @Nullable Side requester,
            @Nullable Side responder,
            @Nullable String seenIn) {
        public static Outcome read(Node.Entry entry) {
            Node node = entry.value();
            node.allowKeys("effect", "requester", "responder", "seen_in");
            Outcome outcome = new Outcome(
                    entry.key().text(),
                    node.find("effect")
                            .map(name -> name.as(Names.of("effect", Effect.class)))
                            .orElse(Effect.FAILS),
                    node.find("requester").map(Side::read).orElse(null),
                    node.find("responder").map(Side::read).orElse(null),
                    node.find("seen_in").map(Node::text).orElse(null));
            if ((outcome.effect == Effect.FAILS) == (outcome.requester == null && outcome.responder == null)) {
                throw node.error("outcome " + outcome.name + " needs either an effect, or a requester or responder");
            }
            return outcome;
        }

        public String describe() {
            String what =
                    switch (effect) {
                        case REFUSED -> "The post is refused";
                        case IGNORED -> "The request runs";
                        case WAITS -> "The request waits";
                        case FAILS ->
                            "Requester: " + Objects.toString(requester, "goes on") + "; responder: "
                                    + Objects.toString(responder, "goes on");
                    };
            return what + (seenIn == null ? "." : " (" + seenIn + ").");
        }
    }
}
