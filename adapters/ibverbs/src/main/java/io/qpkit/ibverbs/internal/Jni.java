package io.qpkit.ibverbs.internal;

import io.qpkit.verbs.DeviceUnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Calls into the C half of the adapter, which it loads from the jar, and with it libibverbs. */
public final class Jni implements Transport {
    private static final String FILE = "libqpkit-ibverbs.so";

    /** A NIC gives no sign that it has moved on, so a wait is a pause between polls. */
    private static final long PAUSE_NS = 20_000;

    private static @Nullable Jni loaded;

    private final int[] indexes =
            Arrays.stream(Call.values()).mapToInt(call -> indexOf(call.text())).toArray();

    private Jni() {}

    static native long bufferAddress(ByteBuffer direct);

    /** The call's place in C's table, or -1. */
    private static native int indexOf(String call);

    private static native int make(int index, long words);

    @Override
    public int call(Call call, Words words) {
        @SuppressWarnings("EnumOrdinal")
        int index = indexes[call.ordinal()];
        if (index < 0) {
            throw new IllegalArgumentException("only an agent has " + call.text());
        }
        return make(index, words.pass());
    }

    @Override
    public long addressOf(ByteBuffer memory) {
        return bufferAddress(memory);
    }

    @Override
    public void pause(long mostNs) {
        LockSupport.parkNanos(Math.min(PAUSE_NS, mostNs));
    }

    public static synchronized Transport load() throws DeviceUnavailableException {
        if (loaded != null) {
            return loaded;
        }
        try (InputStream library = Jni.class.getResourceAsStream("/io/qpkit/ibverbs/" + FILE)) {
            if (library == null) {
                throw new DeviceUnavailableException(
                        "qpkit was built without its libibverbs adapter, for lack of a C compiler or headers; install them (Debian: apt-get install gcc libc6-dev libibverbs-dev) and run it again");
            }
            loadCopy(library);
            loaded = new Jni();
            return loaded;
        } catch (IOException e) {
            throw new DeviceUnavailableException(unusableFolder(e.toString()), e);
        }
    }

    private static void loadCopy(InputStream library) throws IOException, DeviceUnavailableException {
        Path folder = Files.createTempDirectory("qpkit");
        Path copy = folder.resolve(FILE);
        try {
            Files.copy(library, copy);
            System.load(copy.toString());
        } catch (UnsatisfiedLinkError e) {
            String cause = String.valueOf(e.getMessage()).replace(copy + ": ", "");
            throw new DeviceUnavailableException(
                    cause.contains("libibverbs") || cause.contains("ibv_")
                            ? "libibverbs cannot be loaded (" + cause
                                    + "); install it (Debian: apt-get install libibverbs1 ibverbs-providers), or name its folder in LD_LIBRARY_PATH"
                            : unusableFolder(cause),
                    e);
        } finally {
            Files.deleteIfExists(copy);
            Files.delete(folder);
        }
    }

    private static String unusableFolder(String cause) {
        return "the libibverbs adapter cannot be unpacked and loaded in " + System.getProperty("java.io.tmpdir") + " ("
                + cause
                + "); name a writable folder that is not mounted noexec with QPKIT_JAVA_OPTS=-Djava.io.tmpdir=FOLDER";
    }
}
