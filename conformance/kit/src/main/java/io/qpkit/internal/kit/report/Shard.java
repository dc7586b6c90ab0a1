package io.qpkit.internal.kit.report;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One of several runs that share out a selection of cases.
 *
 * @param number from 1 to {@code count}
 * @param selection a digest of the ids that were shared out, the same in every shard
 * @param selected how many those were
 * @param wholeSuite whether they were the whole suite
 */
public record Shard(int number, int count, String selection, int selected, boolean wholeSuite) {
    /** Deals the items out in turn, so that the slow families of cases spread evenly. */
    public <T> List<T> share(List<T> items) {
        return IntStream.range(0, items.size())
                .filter(index -> index % count == number - 1)
                .mapToObj(items::get)
                .toList();
    }

    @Override
    public String toString() {
        return number + "/" + count;
    }
}
