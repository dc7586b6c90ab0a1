package io.qpkit.cli.run;

import io.qpkit.internal.kit.report.RunReport;
import io.qpkit.internal.kit.report.Shard;
import io.qpkit.rules.InputException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code --shard I/N}. */
public final class ShardOption {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})/(\\d{1,9})");

    private ShardOption() {}

    /** A share of endless work, as the fuzzer has. Each shard reports at least one case. */
    public static Shard parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new InputException("--shard is written I/N, as in 2/4, not '" + text + "'");
        }
        int number = Integer.parseInt(parts.group(1));
        int count = Integer.parseInt(parts.group(2));
        if (number < 1 || number > count) {
            throw new InputException("--shard " + text + " does not exist; I runs from 1 to N");
        }
        return new Shard(number, count, "fuzz", count, false);
    }

    static Shard parse(String text, List<String> selected, boolean wholeSuite) {
        Shard share = parse(text);
        if (share.count() > selected.size()) {
            throw new InputException(
                    "--shard " + text + " shares " + RunReport.cases(selected.size()) + " among more shards than that");
        }
        return new Shard(
                share.number(), share.count(), Integer.toHexString(selected.hashCode()), selected.size(), wholeSuite);
    }
}
