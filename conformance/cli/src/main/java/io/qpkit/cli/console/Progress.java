package io.qpkit.cli.console;

import java.io.PrintWriter;
import java.util.function.LongSupplier;

/** Shows how far a run is: a bar that redraws itself on a terminal, a plain line now and then elsewhere. */
public final class Progress {
    private static final int BAR_WIDTH = 30;
    private static final long BAR_INTERVAL_NS = 100_000_000L;
    private static final long LINE_INTERVAL_NS = 10_000_000_000L;
    private static final int CASES_PER_LINE = 1000;
    public static final String ERASE_LINE = "\r\033[K";

    private final PrintWriter err;
    private final boolean terminal;
    private final int total;
    private final LongSupplier nowNs;
    private long shownAtNs;
    private boolean barOnScreen;

    public Progress(Streams streams, int total, LongSupplier nowNs) {
        this.err = streams.err();
        this.terminal = streams.terminal();
        this.total = total;
        this.nowNs = nowNs;
        this.shownAtNs = nowNs.getAsLong();
    }

    public void show(int done, int failed) {
        show(done, failed, 0, 0);
    }

    /** While a case is at the {@code step} of its {@code steps}, if that is above 0. Only a terminal shows this. */
    public void show(int done, int failed, int step, int steps) {
        long sinceNs = nowNs.getAsLong() - shownAtNs;
        boolean due = terminal
                ? !barOnScreen || sinceNs >= BAR_INTERVAL_NS
                : done % CASES_PER_LINE == 0 || sinceNs >= LINE_INTERVAL_NS;
        if (!due || done == total || (step > 0 && !terminal)) {
            return;
        }
        String counts = done + " of " + total + ", " + failed + " failed";
        if (terminal) {
            int filled = (int) (BAR_WIDTH * (done + (step > 0 ? (double) step / steps : 0)) / total);
            err.print(ERASE_LINE + "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + counts
                    + (step > 0 ? "; step " + step + " of " + steps : ""));
            barOnScreen = true;
        } else {
            err.println(counts);
        }
        err.flush();
        shownAtNs += sinceNs;
    }

    /** Makes room for other output. */
    public void erase() {
        if (barOnScreen) {
            err.print(ERASE_LINE);
            err.flush();
            barOnScreen = false;
        }
    }
}
