package io.qpkit.internal.kit.trace;

import io.qpkit.internal.trace.Entry;
import io.qpkit.verbs.Access;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The memory regions of one process, kept for a while after they are deregistered, to say why a key failed. */
final class Regions {
    private static final int MOST = 50_000;

    private record Region(Entry.MrRegistered made, Place place, long bornNs, long goneNs) {}

    private final Map<Integer, Region> byId = new LinkedHashMap<>();
    private boolean complete = true;

    void add(Entry.MrRegistered made, Place place, long ns) {
        byId.put(made.id(), new Region(made, place, ns, Long.MAX_VALUE));
        if (byId.size() > MOST) {
            forget(byId.keySet().iterator().next());
        }
    }

    void remove(int id, long ns) {
        byId.computeIfPresent(id, (unused, region) -> new Region(region.made(), region.place(), region.bornNs(), ns));
    }

    void forget(int id) {
        byId.remove(id);
        complete = false;
    }

    Optional<Place> liveIn(int pd) {
        return byId.values().stream()
                .filter(region -> region.made().pd() == pd && region.goneNs() == Long.MAX_VALUE)
                .map(Region::place)
                .findFirst();
    }

    /** What kept a key from granting an access that failed at {@code ns}, if the trace shows it. */
    Optional<String> whyDenied(
            boolean remote, int key, long addr, long length, @Nullable Access access, int pd, long ns) {
        String name = (remote ? "rkey" : "lkey") + " 0x" + Integer.toHexString(key);
        List<Region> candidates = byId.values().stream()
                .filter(region -> (remote ? region.made().rkey() : region.made().lkey()) == key)
                .toList();
        if (candidates.isEmpty()) {
            return complete
                    ? Optional.of(
                            name + " is not that of a region from ibv_reg_mr; a window's or a dma-buf's is not traced")
                    : Optional.empty();
        }
        // A key that was used twice is not worth a guess, by clocks that may be those of two machines.
        if (candidates.size() > 1) {
            return Optional.empty();
        }
        Region region = candidates.get(0);
        Entry.MrRegistered made = region.made();
        String of = "the region of " + name + " (" + region.place() + ")";
        long offset = addr - made.iova();
        if (Long.compareUnsigned(offset, made.length()) > 0
                || Long.compareUnsigned(length, made.length() - offset) > 0) {
            return Optional.of(
                    length + " bytes at 0x" + Long.toHexString(addr) + " do not lie in " + of + ", which has "
                            + Long.toUnsignedString(made.length()) + " bytes at 0x" + Long.toHexString(made.iova()));
        }
        if (access != null && (made.access() & access.bit()) == 0) {
            return Optional.of(of + " lacks IBV_ACCESS_" + access);
        }
        if (pd != 0 && made.pd() != 0 && made.pd() != pd) {
            return Optional.of(of + " is in another protection domain than the QP");
        }
        return region.goneNs() < ns
                ? Optional.of(of + " had been deregistered by then, going by the clock")
                : Optional.empty();
    }
}
