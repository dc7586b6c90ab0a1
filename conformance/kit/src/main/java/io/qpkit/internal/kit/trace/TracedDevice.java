package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.ValueChecks;
import io.qpkit.internal.trace.Entry;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpType;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One open device, with its ports as they were last seen. */
final class TracedDevice {
    private static final int MOST_DESTINATIONS = 16;

    /** A GID on RoCE, and else a LID. */
    private record Destination(@Nullable Gid gid, int lid) {
        boolean isAt(Entry.PortSeen port) {
            return port.linkLayer() == Port.LinkLayer.ETHERNET ? gid != null && hasGid(port, gid) : hasLid(port, lid);
        }
    }

    private final Counsel counsel;
    private final Entry.DeviceSeen seen;
    private final Map<Integer, Entry.PortSeen> ports = new TreeMap<>();
    private final Map<Integer, ValueChecks> checks = new HashMap<>();
    private final Set<Destination> destinations = new HashSet<>();

    TracedDevice(Counsel counsel, Entry.DeviceSeen seen) {
        this.counsel = counsel;
        this.seen = seen;
    }

    String name() {
        return seen.name();
    }

    /** The rules are those of InfiniBand and RoCE. */
    boolean followsTheRules() {
        return seen.ibTransport();
    }

    void update(Entry.PortSeen port) {
        if (!port.equals(ports.get(port.number()))) {
            ports.put(port.number(), port);
            checks.remove(port.number());
        }
    }

    Entry.@Nullable PortSeen port(int number) {
        return ports.get(number);
    }

    boolean isRoce(int number) {
        Entry.PortSeen port = ports.get(number);
        return port != null && port.linkLayer() == Port.LinkLayer.ETHERNET;
    }

    void onAddressHandle(AhAttr av) {
        AhAttr.Grh grh = av.grh();
        if (destinations.size() <= MOST_DESTINATIONS) {
            destinations.add(
                    isRoce(av.portNum())
                            ? new Destination(grh == null ? null : grh.dgid(), 0)
                            : new Destination(null, av.dlid()));
        }
    }

    /** A send's record does not name its address handle, so all of them have to lead to the port. */
    boolean sendsOnlyTo(Entry.PortSeen port) {
        return !destinations.isEmpty()
                && destinations.size() <= MOST_DESTINATIONS
                && destinations.stream().allMatch(destination -> destination.isAt(port));
    }

    static boolean hasGid(Entry.PortSeen port, Gid gid) {
        Map<Integer, Port.GidEntry> gids = port.gids();
        return gids != null
                && gids.values().stream().anyMatch(entry -> entry.gid().equals(gid));
    }

    static boolean hasLid(Entry.PortSeen port, int lid) {
        return lid != 0 && lid >> port.lmc() == port.lid() >> port.lmc();
    }

    /** For a port that the device lacks, those of its first. Null if the trace does not have the port. */
    @Nullable
    ValueChecks checks(int number) {
        boolean exists = number >= 1 && number <= seen.limits().getOrDefault(Limit.PHYS_PORT_CNT, 0);
        Entry.PortSeen port = ports.get(exists ? number : 1);
        return port == null || !followsTheRules()
                ? null
                : checks.computeIfAbsent(port.number(), unused -> checksOf(port));
    }

    private ValueChecks checksOf(Entry.PortSeen port) {
        Map<Limit, Integer> limits = new EnumMap<>(seen.limits());
        limits.putAll(port.limits());
        Map<Integer, Port.GidEntry> gids = port.gids();
        return new ValueChecks(
                counsel.laws(),
                counsel.advice(),
                new DeviceInfo(
                        seen.name(),
                        seen.provider(),
                        EnumSet.allOf(QpType.class),
                        seen.features(),
                        limits,
                        ValueChecks.port(port.number(), port.linkLayer(), port.lid(), gids == null ? Map.of() : gids)),
                gids != null);
    }
}
