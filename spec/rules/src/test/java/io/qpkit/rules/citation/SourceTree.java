package io.qpkit.rules.citation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The source of one release. A name counts only where it is defined, which Universal Ctags decides. */
final class SourceTree {
    private static final Pattern FILE = Pattern.compile(".*\\.(c|h|cc|md)");
    private static final Pattern LINUX_RDMA = Pattern.compile("(drivers/infiniband|include/(uapi/)?rdma)/.*");

    private final Path root;
    private final List<String> files;
    /** Where a name with no file is looked for. Some other Linux driver may well have a function of that name. */
    private final List<String> rdmaFiles;

    SourceTree(Path directory) throws IOException {
        root = directory.toRealPath();
        try (Stream<Path> paths = Files.walk(root)) {
            files = paths.filter(Files::isRegularFile)
                    .map(path -> root.relativize(path).toString())
                    .sorted()
                    .toList();
        }
        rdmaFiles = Files.isDirectory(root.resolve("drivers/infiniband"))
                ? files.stream().filter(LINUX_RDMA.asMatchPredicate()).toList()
                : files.stream().filter(FILE.asMatchPredicate()).toList();
    }

    /** For each name of a {@link Citation}, the files that have it: none if it is missing. */
    Map<String, List<String>> find(Collection<String> names) throws IOException, InterruptedException {
        Map<String, List<String>> found = new TreeMap<>();
        names.forEach(name -> found.put(name, candidates(name)));
        Set<String> read = new HashSet<>();
        found.values().forEach(read::addAll);
        Set<String> defined = definitions(read);
        found.replaceAll((name, candidates) -> isPage(name) || isFile(name)
                ? candidates
                : candidates.stream()
                        .filter(file -> defined.contains(name.substring(name.indexOf(':') + 1) + "\t" + file))
                        .toList());
        return found;
    }

    private static boolean isPage(String name) {
        return name.endsWith(")");
    }

    private static boolean isFile(String name) {
        return FILE.matcher(name).matches();
    }

    private List<String> candidates(String name) {
        if (isPage(name)) {
            String page = name.replace('(', '.').replace(")", "");
            return Stream.concat(named(page), named(page + ".md")).toList();
        }
        if (name.contains(":")) {
            return named(name.substring(0, name.indexOf(':'))).toList();
        }
        return isFile(name) ? named(name).toList() : rdmaFiles;
    }

    private Stream<String> named(String pathEnd) {
        String end = "/" + pathEnd;
        return files.stream().filter(file -> file.equals(pathEnd) || file.endsWith(end));
    }

    /** Each as a name, a tab and a file. */
    private Set<String> definitions(Set<String> among) throws IOException, InterruptedException {
        Process ctags = new ProcessBuilder(
                        "ctags-universal",
                        "--languages=C,C++,Python",
                        "--kinds-C=defv",
                        "--kinds-C++=defv",
                        "--kinds-Python=fm",
                        "-f",
                        "-",
                        "-L",
                        "-")
                .directory(root.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        // It sorts, so it writes nothing until the list has ended.
        try (OutputStream list = ctags.getOutputStream()) {
            list.write(String.join("\n", among).getBytes(ISO_8859_1));
        }
        Set<String> tags = new String(ctags.getInputStream().readAllBytes(), ISO_8859_1)
                .lines()
                .map(tag -> tag.substring(0, tag.indexOf('\t', tag.indexOf('\t') + 1)))
                .collect(Collectors.toSet());
        if (ctags.waitFor() != 0) {
            throw new IOException("ctags-universal failed in " + root);
        }
        return tags;
    }
}
