package io.qpkit.internal.agent;

import io.qpkit.ibverbs.internal.Call;
import io.qpkit.verbs.Errno;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of a host's /dev/kmsg that are new, across the agents that read it. */
final class KernelLog {
    /** Level, sequence number, microseconds and flags, then the text. A line of any other shape adds detail to one. */
    private static final Pattern RECORD = Pattern.compile("\\d+,\\d+,(\\d{1,18}),[^;]*;(.*)");

    /** More than any kernel's buffer, so that only a log which never stops is cut. */
    private static final int MOST_READS = 256;

    private @Nullable String lastRecord;
    private Optional<Errno> refusal = Optional.empty();

    /** A new agent reads from the start. Gives what follows the last record that an earlier one saw, if that is there. */
    List<String> resume(Connection connection) {
        String seen = lastRecord;
        refusal = Optional.empty();
        List<String> records = records(connection);
        int index = seen == null ? -1 : records.lastIndexOf(seen);
        return index < 0 ? List.of() : lines(records.subList(index + 1, records.size()));
    }

    List<String> read(Connection connection) {
        return lines(records(connection));
    }

    /** Why it cannot be read. */
    Optional<Errno> refusal() {
        return refusal;
    }

    private List<String> records(Connection connection) {
        List<String> records = new ArrayList<>();
        for (int reads = 0; reads < MOST_READS && refusal.isEmpty(); reads++) {
            Connection.Answer answer = connection.ask(Call.READ_LOG);
            if (answer.status() != 0) {
                refusal = Optional.of(new Errno(answer.status()));
                break;
            }
            String text = answer.toWords().takeText();
            if (text.isEmpty()) {
                break;
            }
            text.lines().filter(RECORD.asMatchPredicate()).forEach(records::add);
        }
        lastRecord = records.isEmpty() ? lastRecord : records.get(records.size() - 1);
        return records;
    }

    /** As dmesg and the console show them. */
    private static List<String> lines(List<String> records) {
        List<String> lines = new ArrayList<>();
        for (String each : records) {
            Matcher record = RECORD.matcher(each);
            if (record.matches()) {
                String time = String.format(Locale.ROOT, "[%12.6f] ", Long.parseLong(record.group(1)) / 1e6);
                record.group(2).replace("\\x0a", "\n").lines().forEach(line -> lines.add(time + line));
            }
        }
        return lines;
    }
}
