package io.qpkit.internal.kit.export;

import io.qpkit.internal.model.observation.Labels;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Qp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** C expressions for the values that differ from run to run: handles, QP numbers, addresses and keys. */
final class Symbols {
    private final Labels labels;
    private final Map<Handle, String> names = new LinkedHashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final List<String> declarations = new ArrayList<>();

    Symbols(Labels labels) {
        this.labels = labels;
    }

    List<String> declarations() {
        return declarations;
    }

    /** A variable for a new object, or for the attempt at one. */
    String declare(String kind, @Nullable Handle handle) {
        String stem = kind + "_"
                + (handle == null
                        ? "refused"
                        : labels.of(handle).replaceAll("[^a-z0-9]+", "_").replaceAll("_" + kind + "$", ""));
        String name = stem;
        for (int suffix = 2; !taken.add(name); suffix++) {
            name = stem + "_" + suffix;
        }
        declarations.add("struct ibv_" + kind + " *" + name + ";");
        // These outlive their object, for requests that name one which is gone.
        if (handle instanceof Qp) {
            declarations.add("uint32_t " + name + "_num;");
        }
        if (kind.equals("mr")) {
            declarations.add("struct region " + name + "_at;");
        }
        if (handle != null) {
            names.remove(handle);
            names.put(handle, name);
        }
        return name;
    }

    String of(@Nullable Handle handle) {
        return handle == null ? "NULL" : names.getOrDefault(handle, "NULL");
    }

    String qpNumber(int qpNum) {
        return newest(Qp.class, qp -> qp.qpNum() == qpNum)
                .map(qp -> of(qp) + "_num")
                .orElse(hex(Integer.toUnsignedLong(qpNum)));
    }

    /** The variables with the numbers of the QPs before this one. */
    List<String> otherQpNumbers(Qp newest) {
        return names.keySet().stream()
                .filter(handle -> handle instanceof Qp && !handle.equals(newest))
                .map(qp -> of(qp) + "_num")
                .toList();
    }

    /** A pointer into, or a little past, the region that starts nearest below. */
    String pointer(long addr) {
        return regionAt(addr)
                .map(mr -> of(mr) + "_at.bytes" + (addr == mr.addr() ? "" : " + " + (addr - mr.addr())))
                .orElse("(uint8_t *)" + hex(addr));
    }

    /** The key of the region at that address if it is that, or how it differs from that. */
    String key(int key, long addr, boolean remote) {
        Function<Mr, Integer> keyOf = remote ? Mr::rkey : Mr::lkey;
        return newest(Mr.class, mr -> keyOf.apply(mr) == key)
                .or(() -> regionAt(addr))
                .map(mr -> of(mr)
                        + (remote ? "_at.rkey" : "_at.lkey")
                        + (keyOf.apply(mr) == key ? "" : " ^ " + hex(Integer.toUnsignedLong(keyOf.apply(mr) ^ key))))
                .orElse(hex(Integer.toUnsignedLong(key)));
    }

    static String hex(long value) {
        return value >= 0 && value < 0x10000
                ? Long.toString(value)
                : "0x" + Long.toHexString(value) + (value >>> 32 == 0 ? "" : "ULL");
    }

    private Optional<Mr> regionAt(long addr) {
        return names.keySet().stream()
                .filter(Mr.class::isInstance)
                .map(Mr.class::cast)
                .filter(mr -> mr.addr() <= addr)
                .max(Comparator.comparingLong(Mr::addr));
    }

    private <H extends Handle> Optional<H> newest(Class<H> kind, Predicate<H> wanted) {
        return names.keySet().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .filter(wanted)
                .reduce((older, newer) -> newer);
    }
}
