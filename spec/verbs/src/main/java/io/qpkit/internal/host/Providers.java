package io.qpkit.internal.host;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The provider libraries of rdma-core. */
public final class Providers {
    private static final Pattern LIBRARY = Pattern.compile("lib(?!ibverbs\\.)(\\w+)(?:-rdmav\\d+)?\\.so.*");
    private static final Map<String, String> DRIVERS = Map.of("hfi1verbs", "hfi1", "ipathverbs", "qib");

    private Providers() {}

    /** The kernel driver that goes with a library's file name, such as {@code rxe} for {@code librxe-rdmav34.so}. */
    public static Optional<String> driverOf(String library) {
        Matcher name = LIBRARY.matcher(library);
        return name.matches() ? Optional.of(DRIVERS.getOrDefault(name.group(1), name.group(1))) : Optional.empty();
    }
}
