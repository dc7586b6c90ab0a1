package io.qpkit.internal.vm;

import io.qpkit.internal.agent.AgentProcess;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Finds the kernel that a user names. Those of the distribution are fetched once, with no root, and cached. */
final class Kernels {
    private static final Pattern SERIES = Pattern.compile("\\d+\\.\\d+");
    private static final Pattern PACKAGE =
            Pattern.compile("linux-image-(\\d+\\.\\d+)\\.(\\d{1,9})(?:\\+[a-z0-9+.]+)?(?:-(\\d{1,9}))?-amd64");
    private static final String DEFAULT = "default";

    private final Path scratch;
    private final Path cache;
    private final Consumer<String> notices;

    Kernels(Path scratch, Path cache, Consumer<String> notices) {
        this.scratch = scratch;
        this.cache = cache;
        this.notices = notices;
    }

    /** A series, a build tree, a package or an unpacked one; null for the distribution's default. */
    Kernel find(@Nullable String choice) throws IOException, DeviceUnavailableException {
        if (choice == null || SERIES.matcher(choice).matches()) {
            return cached(Objects.requireNonNullElse(choice, DEFAULT));
        }
        Path path = Path.of(choice);
        String name = "--kernel " + choice;
        if (Files.isDirectory(path)) {
            return Kernel.gather(path, name, scratch.resolve("kernel"));
        }
        if (!Files.exists(path) || !choice.toLowerCase(Locale.ROOT).endsWith(".deb")) {
            throw new DeviceUnavailableException(
                    name + (Files.exists(path) ? " is of no known kind" : " does not exist")
                            + "; give a series such as 6.1, a build tree, a .deb, or a folder with another package unpacked");
        }
        return fromPackage(path, name);
    }

    private Kernel fromPackage(Path file, String name) throws IOException, DeviceUnavailableException {
        Path tree = scratch.resolve("package");
        Programs.run(scratch, "dpkg-deb", "-x", file.toAbsolutePath().toString(), tree.toString());
        Kernel kernel = Kernel.gather(tree, name, scratch.resolve("kernel"));
        PathUtils.deleteDirectory(tree);
        return kernel;
    }

    private Kernel cached(String series) throws IOException, DeviceUnavailableException {
        Path home = cache.resolve(series);
        if (Files.exists(new Kernel(home).image())) {
            return new Kernel(home);
        }
        Path draft = Files.createTempDirectory(Files.createDirectories(cache), ".draft");
        try {
            PathUtils.copyDirectory(fetch(series, home).folder(), draft);
            // Another run may have fetched it meanwhile, and may be reading its copy.
            if (!draft.toFile().renameTo(home.toFile()) && !Files.exists(new Kernel(home).image())) {
                throw new DeviceUnavailableException(home + " holds no kernel; remove it");
            }
        } finally {
            FileUtils.deleteQuietly(draft.toFile());
        }
        return new Kernel(home);
    }

    private Kernel fetch(String series, Path home) throws IOException, DeviceUnavailableException {
        if (Programs.find("apt-get").isEmpty()) {
            throw new DeviceUnavailableException(
                    "a kernel is fetched with Debian's apt-get, which is not here; give one with --kernel");
        }
        notices.accept("fetching the " + series + " kernel into " + home + "; this happens once");
        Path folder = scratch.resolve("apt");
        Files.createDirectories(folder.resolve("lists/partial"));
        String update = apt(folder, "apt-get", "-q", "update");
        String listing = series.equals(DEFAULT)
                ? apt(folder, "apt-cache", "depends", "^linux-image-amd64$")
                : apt(folder, "apt-cache", "pkgnames", "linux-image-");
        String chosen = newest(listing, series)
                .orElseThrow(() -> new DeviceUnavailableException("apt offers no " + series + " kernel of Debian's; "
                        + offered(listing) + "--kernel also takes a package or a build tree"
                        + AgentProcess.quote(update.lines()
                                .filter(line -> line.startsWith("W:"))
                                .toList())));
        apt(folder, "apt-get", "-q", "download", chosen);
        try (DirectoryStream<Path> packages = Files.newDirectoryStream(folder, "*.deb")) {
            return fromPackage(packages.iterator().next(), chosen);
        }
    }

    /** With package lists of its own, since the system's may be stale and only root can update them. */
    private static String apt(Path folder, String program, String... words)
            throws IOException, DeviceUnavailableException {
        List<String> command = new ArrayList<>(List.of(
                program,
                "-oDir::State::lists=" + folder.resolve("lists"),
                "-oDir::Cache=" + folder,
                "-oAcquire::Languages=none",
                "-oAPT::Sandbox::User=" + System.getProperty("user.name")));
        command.addAll(List.of(words));
        return Programs.run(folder, command.toArray(String[]::new));
    }

    static Optional<String> newest(String listing, String series) {
        return packages(listing)
                .filter(name -> series.equals(DEFAULT) || name.group(1).equals(series))
                .max(Comparator.comparingInt((MatchResult name) -> Integer.parseInt(name.group(2)))
                        .thenComparingInt(name -> Integer.parseInt(Objects.requireNonNullElse(name.group(3), "0"))))
                .map(MatchResult::group);
    }

    private static String offered(String listing) {
        List<String> series =
                packages(listing).map(name -> name.group(1)).distinct().sorted().toList();
        return series.isEmpty() ? "" : "it has " + String.join(", ", series) + ". ";
    }

    private static Stream<MatchResult> packages(String listing) {
        return Arrays.stream(listing.split("\\s+", -1))
                .map(PACKAGE::matcher)
                .filter(Matcher::matches)
                .map(Matcher::toMatchResult);
    }
}
