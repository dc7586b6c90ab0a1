package io.qpkit.cli.console;

import io.qpkit.internal.kit.report.Printable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/** Shows on a terminal how much of a file has been read, once that has taken a while. */
public final class ReadProgress extends FilterInputStream {
    private static final long INTERVAL_NS = 500_000_000L;

    private final PrintWriter err;
    private final String name;
    private final long size;
    private final LongSupplier nowNs;
    private long read;
    private long shownAtNs;
    private boolean onScreen;

    public ReadProgress(InputStream in, PrintWriter err, String name, long size, LongSupplier nowNs) {
        super(in);
        this.err = err;
        this.name = Printable.of(name);
        this.size = size;
        this.nowNs = nowNs;
        this.shownAtNs = nowNs.getAsLong();
    }

    public static InputStream of(Streams streams, Path file) throws IOException {
        long size = streams.terminal() ? Files.size(file) : 0;
        InputStream in = Files.newInputStream(file);
        return size == 0
                ? in
                : new ReadProgress(in, streams.err(), String.valueOf(file.getFileName()), size, System::nanoTime);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        read += Math.max(0, count);
        if (nowNs.getAsLong() - shownAtNs >= INTERVAL_NS) {
            shownAtNs = nowNs.getAsLong();
            onScreen = true;
            err.append(Progress.ERASE_LINE + Math.min(100, 100 * read / size) + "% of " + name)
                    .flush();
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        if (onScreen) {
            err.append(Progress.ERASE_LINE).flush();
        }
        super.close();
    }
}
