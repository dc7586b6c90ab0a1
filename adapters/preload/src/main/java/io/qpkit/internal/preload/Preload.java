package io.qpkit.internal.preload;

import io.qpkit.internal.softroce.UdpEngine;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the library, and says how to start a program on it. */
public final class Preload {
    private static final String LIBRARY = "libqpkit-preload.so";

    /** The JVM would otherwise take SIGUSR2 from the program. */
    private static final String JVM_SUSPEND_SIGNAL = "61";

    private Preload() {}

    /** The variables to set, on top of {@code inherited}, for a process and its children to find {@code soft0}. */
    public static Map<String, String> environment(Settings settings, Map<String, String> inherited)
            throws DeviceUnavailableException {
        return environment(library(), settings, inherited);
    }

    /** The same for another build of the library. */
    public static Map<String, String> environment(Path library, Settings settings, Map<String, String> inherited)
            throws DeviceUnavailableException {
        if (!Files.isRegularFile(library)) {
            throw new DeviceUnavailableException("qpkit was built without " + LIBRARY
                    + ", which needs a C compiler and libibverbs' headers; install them"
                    + " (Debian: apt-get install gcc libc6-dev libibverbs-dev) and run this again");
        }
        Map<String, String> variables = new TreeMap<>(settings.toEnvironment());
        variables.put(
                "QPKIT_EXEC_JVM",
                Path.of(System.getProperty("java.home"), "lib/server/libjvm.so").toString());
        variables.put("QPKIT_EXEC_CLASSPATH", classPathUrls());
        variables.put("_JAVA_SR_SIGNUM", inherited.getOrDefault("_JAVA_SR_SIGNUM", JVM_SUSPEND_SIGNAL));

        // LD_PRELOAD splits at spaces, and LD_LIBRARY_PATH does not.
        boolean spaced = library.toString().contains(" ");
        if (spaced) {
            variables.put("LD_LIBRARY_PATH", append(inherited.get("LD_LIBRARY_PATH"), library.resolveSibling("")));
        }
        // Last, so that a tool which is already there wraps these verbs as it would libibverbs'.
        variables.put("LD_PRELOAD", append(inherited.get("LD_PRELOAD"), spaced ? library.getFileName() : library));
        return variables;
    }

    /** Beside this module's jar or folder of classes, both in Maven's output and in the launcher's. */
    public static Path library() {
        return codeOf(Preload.class).resolveSibling(LIBRARY);
    }

    /** The engine comes first, because each jar that is searched costs the program time and a descriptor. */
    private static String classPathUrls() {
        Stream<Path> engine =
                Stream.of(Preload.class, UdpEngine.class, Device.class).map(Preload::codeOf);
        Stream<Path> all = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of);
        return Stream.concat(engine, all)
                .map(entry -> entry.toUri().toASCIIString())
                .distinct()
                .collect(Collectors.joining(" "));
    }

    private static Path codeOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    private static String append(@Nullable String list, Path entry) {
        return list == null || list.isEmpty() ? entry.toString() : list + ":" + entry;
    }
}
