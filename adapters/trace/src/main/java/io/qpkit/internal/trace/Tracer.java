package io.qpkit.internal.trace;

import io.qpkit.verbs.DeviceUnavailableException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the library, and says how to start a program under it. */
public final class Tracer {
    /** How the name of each trace file ends. */
    public static final String SUFFIX = ".trace";

    private static final String LIBRARY = "libqpkit-trace.so";

    private Tracer() {}

    /**
     * The variables to set, on top of {@code inherited}, for a process and its children to be traced.
     *
     * @param run goes into the name of each file, before {@link #SUFFIX}
     */
    public static Map<String, String> environment(Path folder, String run, boolean data, Map<String, String> inherited)
            throws DeviceUnavailableException {
        Path library = library();
        if (!Files.isRegularFile(library)) {
            throw new DeviceUnavailableException("qpkit was built without " + LIBRARY
                    + ", which needs a C compiler and libibverbs' headers; install them"
                    + " (Debian: apt-get install gcc libc6-dev libibverbs-dev) and run this again");
        }
        Map<String, String> variables = new TreeMap<>();
        variables.put("QPKIT_TRACE_OUT", folder.toAbsolutePath().toString());
        variables.put("QPKIT_TRACE_RUN", run);
        variables.put("QPKIT_TRACE_DATA", data ? "1" : "0");
        // LD_PRELOAD splits at spaces, and LD_LIBRARY_PATH does not.
        boolean spaced = library.toString().contains(" ");
        if (spaced) {
            variables.put("LD_LIBRARY_PATH", join(inherited.get("LD_LIBRARY_PATH"), library.resolveSibling("")));
        }
        // First, so that it also wraps a library that stands in for libibverbs, as that of exec does.
        variables.put("LD_PRELOAD", join(spaced ? LIBRARY : library, inherited.get("LD_PRELOAD")));
        // AddressSanitizer would refuse to start behind a preloaded library, though this one leaves malloc alone.
        variables.put("ASAN_OPTIONS", join("verify_asan_link_order=0", inherited.get("ASAN_OPTIONS")));
        return variables;
    }

    /** Beside this module's jar or folder of classes, both in Maven's output and in the launcher's. */
    static Path library() {
        return Path.of(URI.create(Tracer.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .resolveSibling(LIBRARY);
    }

    private static String join(@Nullable Object first, @Nullable Object second) {
        return Stream.of(first, second)
                .map(entry -> Objects.toString(entry, ""))
                .filter(entry -> !entry.isEmpty())
                .collect(Collectors.joining(":"));
    }
}
