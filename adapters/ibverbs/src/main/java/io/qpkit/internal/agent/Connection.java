package io.qpkit.internal.agent;

import io.qpkit.ibverbs.internal.Call;
import io.qpkit.ibverbs.internal.Words;
import io.qpkit.internal.host.HostLostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Requests and answers as lines. Requests are held back until an answer is needed, and then go together. */
final class Connection {
    @SuppressWarnings("ArrayRecordComponent")
    record Answer(int status, long[] words) {
        Words toWords() {
            return Words.begin().answer(words);
        }
    }

    private static final int QUOTED_CHARACTERS = 60;

    private final AgentProcess process;
    private final Duration limit;
    private final StringBuilder unsent = new StringBuilder();
    private int unwanted;
    private volatile @Nullable String loss;

    /** {@code limit} is for each answer. */
    Connection(AgentProcess process, Duration limit) {
        this.process = process;
        this.limit = limit;
    }

    /** Its answer is to be taken with {@link #receive}. */
    void send(Call call, long... words) {
        unsent.append(call.text());
        for (long word : words) {
            unsent.append(' ').append(Long.toHexString(word));
        }
        unsent.append('\n');
    }

    /** For a request that cannot be refused, and while no answer is due. */
    void sendUnanswered(Call call, long... words) {
        send(call, words);
        unwanted++;
    }

    Answer ask(Call call, long... words) {
        send(call, words);
        return receive(0);
    }

    /** {@code extraNs} is how long the request is meant to take. */
    Answer receive(long extraNs) {
        if (loss != null) {
            throw new HostLostException(loss);
        }
        try {
            if (!unsent.isEmpty()) {
                process.send(unsent.toString().getBytes(StandardCharsets.US_ASCII));
                unsent.setLength(0);
            }
            for (; unwanted > 0; unwanted--) {
                nextLine(0);
            }
            return parse(nextLine(extraNs));
        } catch (HostLostException lost) {
            loss = lost.getMessage();
            throw lost;
        }
    }

    /** The process has been killed, so a device that is still open has nobody to ask. */
    void close() {
        loss = Objects.requireNonNullElse(loss, "the agent was stopped");
    }

    Optional<String> loss() {
        return Optional.ofNullable(loss);
    }

    private String nextLine(long extraNs) {
        return process.await(line -> line.startsWith("= "), limit.plusNanos(extraNs));
    }

    private static Answer parse(String line) {
        String[] fields = line.split(" ", -1);
        try {
            long[] words = new long[fields.length - 2];
            Arrays.setAll(words, at -> Long.parseUnsignedLong(fields[at + 2], 16));
            return new Answer((int) Long.parseUnsignedLong(fields[1], 16), words);
        } catch (NumberFormatException e) {
            throw new HostLostException("the agent's answer is not hexadecimal words with single spaces: "
                    + line.substring(0, Math.min(line.length(), QUOTED_CHARACTERS)));
        }
    }
}
