package io.qpkit.model.internal.state;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Ah;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The objects whose state is certain, because only calls change it. */
public record Inventory(Map<Mr, Region> regions, Map<Ah, Address> addresses, List<Membership> memberships) {
    public static final Inventory EMPTY = new Inventory(Map.of(), Map.of(), List.of());

    public record Region(Pd pd, Set<Access> access, boolean fast) {}

    public record Address(Pd pd, AhAttr attr) {}

    public record Membership(Qp qp, Gid group) {}

    public Inventory with(Mr mr, @Nullable Region region) {
        return new Inventory(Seq.put(regions, mr, region), addresses, memberships);
    }

    public Inventory with(Ah ah, @Nullable Address address) {
        return new Inventory(regions, Seq.put(addresses, ah, address), memberships);
    }

    /** Attaching twice is attaching once. */
    public Inventory with(Membership membership, boolean attached) {
        List<Membership> others =
                memberships.stream().filter(other -> !other.equals(membership)).toList();
        return new Inventory(regions, addresses, attached ? Seq.append(others, membership) : others);
    }
}
