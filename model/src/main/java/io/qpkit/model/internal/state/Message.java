package io.qpkit.model.internal.state;

import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.MigState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way to a responder, with all that its packets say.
 *
 * @param from the index of the sending QP
 * @param doubtful its sender gave up on it, so it may never have left
 */
public record Message(
        int from,
        Request request,
        List<Chunk> payload,
        Route route,
        int psn,
        int mtu,
        MigState senderMig,
        boolean doubtful) {
    /** A null {@code av} is a destination that the model does not know. */
    public record Route(@Nullable AhAttr av, int qpNum, int qkey) {}

    @Override
    public int hashCode() {
        return request.hashCode() * 2 + (doubtful ? 1 : 0);
    }

    public int packets() {
        return request.packets(mtu);
    }

    public Message inDoubt() {
        return new Message(from, request, payload, route, psn, mtu, senderMig, true);
    }

    public Message withQkey(int qkey) {
        return new Message(
                from, request, payload, new Route(route.av(), route.qpNum(), qkey), psn, mtu, senderMig, doubtful);
    }
}
