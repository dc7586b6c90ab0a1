package io.qpkit.internal.agent;

import io.qpkit.ibverbs.internal.Call;
import io.qpkit.ibverbs.internal.Words;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks the kernel what it holds for the agent just before a device is closed, which would take it all back. What a
 * provider makes for itself is there from the opening, and does not count.
 */
final class ObjectCounts {
    /** In the order of {@code count_objects}. */
    private static final List<String> KINDS = List.of("PD", "CQ", "QP", "SRQ", "MR");

    private final Map<String, List<Integer>> atOpening = new HashMap<>();
    private @Nullable Map<String, Integer> left;
    private int open;

    /** A new agent is a new process. */
    void restart() {
        atOpening.clear();
        open = 0;
    }

    void opened(Connection connection, String device, long context) {
        open++;
        atOpening.computeIfAbsent(device, name -> count(connection, context));
    }

    /** While a peer is open, its objects would count too. */
    void closing(Connection connection, String device, long context, boolean empty) {
        List<Integer> before = atOpening.getOrDefault(device, List.of());
        open = Math.max(0, open - 1);
        List<Integer> now = open == 0 && empty && !before.isEmpty() ? count(connection, context) : List.of();
        for (int kind = 0; kind < now.size(); kind++) {
            left = left == null ? new LinkedHashMap<>() : left;
            if (now.get(kind) > before.get(kind)) {
                left.merge(KINDS.get(kind), now.get(kind) - before.get(kind), Math::max);
            }
        }
    }

    Optional<Map<String, Integer>> left() {
        return Optional.ofNullable(left);
    }

    private static List<Integer> count(Connection connection, long context) {
        Connection.Answer answer = connection.ask(Call.COUNT_OBJECTS, context);
        Words words = answer.toWords();
        return answer.status() == 0
                ? KINDS.stream().map(kind -> words.takeInt()).toList()
                : List.of();
    }
}
