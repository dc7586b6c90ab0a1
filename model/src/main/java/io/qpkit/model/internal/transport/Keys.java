package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.model.internal.state.Request;
import io.qpkit.model.internal.state.Shared;
import io.qpkit.model.internal.state.Span;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Sge;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Whether a key grants an access. */
final class Keys {
    private Keys() {}

    static boolean grantsLocal(Context context, DeviceState world, Pd pd, List<Sge> sgList, boolean write) {
        return sgList.stream()
                .allMatch(sge -> sge.length() == 0
                        || grants(
                                context,
                                world,
                                pd,
                                Mr::lkey,
                                sge.lkey(),
                                new Span(sge.addr(), sge.length()),
                                write ? Set.of(Access.LOCAL_WRITE) : Set.of()));
    }

    static boolean grantsRemote(Context context, DeviceState world, Pd pd, Request request) {
        return grants(
                context,
                world,
                pd,
                Mr::rkey,
                request.remote().rkey(),
                request.remoteSpans().get(0),
                Set.of(remoteAccess(request)));
    }

    static Access remoteAccess(Request request) {
        return request.isWrite() ? Access.REMOTE_WRITE : request.isAtomic() ? Access.REMOTE_ATOMIC : Access.REMOTE_READ;
    }

    /** The fast region, valid or not, whose present key this is. */
    static Optional<Mr> fastRegion(Context context, DeviceState world, int key) {
        return context.inventory().regions().entrySet().stream()
                .filter(entry -> entry.getValue().fast())
                .map(Map.Entry::getKey)
                .filter(mr -> stateOf(world, mr).key() == key)
                .findFirst();
    }

    static Shared.FastRegion stateOf(DeviceState world, Mr fast) {
        return world.shared().registered().getOrDefault(fast, new Shared.FastRegion(fast.rkey(), Set.of(), false));
    }

    private static boolean grants(
            Context context,
            DeviceState world,
            Pd pd,
            Function<Mr, Integer> keyOf,
            int key,
            Span span,
            Set<Access> needed) {
        for (Map.Entry<Mr, Inventory.Region> entry :
                context.inventory().regions().entrySet()) {
            Mr mr = entry.getKey();
            Inventory.Region region = entry.getValue();
            Shared.FastRegion registration = world.shared().registered().get(mr);
            boolean unlocked = registration != null
                    ? registration.valid()
                            && registration.key() == key
                            && registration.access().containsAll(needed)
                    : !region.fast()
                            && keyOf.apply(mr) == key
                            && region.access().containsAll(needed);
            if (unlocked && region.pd().equals(pd) && new Span(mr.addr(), mr.length()).contains(span)) {
                return true;
            }
        }
        return false;
    }
}
