package io.qpkit.internal.vm;

import io.qpkit.verbs.DeviceUnavailableException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * The files of a kernel that a guest needs, gathered in one folder: {@code vmlinuz}, and {@code modules} whose names
 * sort in the order in which they load.
 */
record Kernel(Path folder) {
    /** Each option that the guest needs, with its module if it can be one. */
    private static final List<Map.Entry<String, String>> NEEDED = List.of(
            Map.entry("BLK_DEV_INITRD", ""),
            Map.entry("DEVTMPFS", ""),
            Map.entry("SERIAL_8250_CONSOLE", ""),
            Map.entry("IP_MULTICAST", ""),
            Map.entry("VIRTIO_PCI", "virtio_pci"),
            Map.entry("VIRTIO_CONSOLE", "virtio_console"),
            Map.entry("VETH", "veth"),
            Map.entry("INFINIBAND_USER_ACCESS", "ib_uverbs"),
            Map.entry("RDMA_RXE", "rdma_rxe"));

    /** Older kernels' rxe asks for it by name at run time, so no module lists it. */
    private static final String CRC = "crc32_generic";

    private static final Pattern MODULE = Pattern.compile("(.+)\\.ko(?:\\.(xz|gz|zst))?");
    private static final Pattern DEPENDS = Pattern.compile("\0depends=([\\w,-]*)\0");
    private static final Map<String, String> UNPACKERS =
            Map.of("xz", "busybox xzcat", "gz", "busybox zcat", "zst", "zstd -dc");

    Path image() {
        return folder.resolve("vmlinuz");
    }

    Path modules() {
        return folder.resolve("modules");
    }

    /** From a build tree or an unpacked package, which messages call {@code name}. */
    static Kernel gather(Path tree, String name, Path into) throws IOException, DeviceUnavailableException {
        Path image = only(tree, "arch/x86/boot/bzImage", "vmlinuz-", name, "kernel image");
        List<String> config = Files.readAllLines(
                only(tree, ".config", "config-", name, "configuration"), StandardCharsets.ISO_8859_1);
        List<String> lacking = NEEDED.stream()
                .map(option -> "CONFIG_" + option.getKey())
                .filter(option -> !config.contains(option + "=y") && !config.contains(option + "=m"))
                .toList();
        if (!lacking.isEmpty()) {
            throw new DeviceUnavailableException(name + " is built without " + String.join(", ", lacking));
        }
        Kernel kernel = new Kernel(into);
        Files.createDirectories(kernel.modules());
        Files.copy(image, kernel.image());
        Map<String, Path> index = modulesIn(tree);
        Set<String> added = new HashSet<>();
        if (config.contains("CONFIG_CRYPTO_CRC32=m") && index.containsKey(CRC)) {
            kernel.addModule(CRC, index, added, name);
        }
        for (Map.Entry<String, String> option : NEEDED) {
            if (config.contains("CONFIG_" + option.getKey() + "=m")) {
                kernel.addModule(option.getValue(), index, added, name);
            }
        }
        return kernel;
    }

    private static Path only(Path tree, String inBuildTree, String inBoot, String name, String what)
            throws IOException, DeviceUnavailableException {
        if (Files.isRegularFile(tree.resolve(inBuildTree))) {
            return tree.resolve(inBuildTree);
        }
        Path boot = tree.resolve("boot");
        try (Stream<Path> files = Files.isDirectory(boot) ? Files.list(boot) : Stream.empty()) {
            List<Path> found = files.filter(
                            file -> file.getFileName().toString().startsWith(inBoot))
                    .toList();
            if (found.size() != 1) {
                throw new DeviceUnavailableException(name + " has " + (found.isEmpty() ? "no " : "more than one ")
                        + what + "; expected " + inBuildTree + " or one boot/" + inBoot + "*");
            }
            return found.get(0);
        }
    }

    /** Of two with one name, the deeper is a copy that packaging made. */
    private static Map<String, Path> modulesIn(Path tree) throws IOException {
        Map<String, Path> index = new HashMap<>();
        try (Stream<Path> files = Files.walk(tree.toRealPath())) {
            files.forEach(file -> {
                Matcher module = MODULE.matcher(String.valueOf(file.getFileName()));
                if (module.matches()) {
                    index.merge(
                            module.group(1).replace('-', '_'),
                            file,
                            BinaryOperator.minBy(Comparator.comparingInt(Path::getNameCount)));
                }
            });
        }
        return index;
    }

    private void addModule(String module, Map<String, Path> index, Set<String> added, String name)
            throws IOException, DeviceUnavailableException {
        if (!added.add(module)) {
            return;
        }
        Path file = index.get(module);
        if (file == null) {
            throw new DeviceUnavailableException(
                    name + " lacks the module " + module + "; in a build tree, run 'make modules'");
        }
        Path plain = folder.resolve(module + ".ko").toAbsolutePath();
        String unpacker = UNPACKERS.getOrDefault(FilenameUtils.getExtension(file.toString()), "cat");
        Programs.run(folder, "sh", "-c", unpacker + " <\"$0\" >\"$1\"", file.toString(), plain.toString());
        Matcher depends = DEPENDS.matcher(Files.readString(plain, StandardCharsets.ISO_8859_1));
        if (depends.find() && !depends.group(1).isEmpty()) {
            for (String other : depends.group(1).split(",", -1)) {
                addModule(other.replace('-', '_'), index, added, name);
            }
        }
        try (Stream<Path> earlier = Files.list(modules())) {
            Files.move(plain, modules().resolve(String.format(Locale.ROOT, "%02d-%s.ko", earlier.count(), module)));
        }
    }
}
