package io.qpkit.preload.internal;

import io.qpkit.softroce.internal.device.SoftDevice;
import io.qpkit.softroce.internal.resource.Events;
import io.qpkit.softroce.internal.resource.Mapping;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The way from a program's calls to the engine. It is straight, unless a subclass puts a seeded bug on it. */
public class Route {
    /** Found with {@link java.util.ServiceLoader}, since the faults are the kit's. */
    public interface Injector {
        Route route(String fault, SoftDevice engine);
    }

    protected final SoftDevice engine;

    protected Route(SoftDevice engine) {
        this.engine = engine;
    }

    static Route to(SoftDevice engine, @Nullable String fault) {
        return fault == null
                ? new Route(engine)
                : ServiceLoader.load(Injector.class, Route.class.getClassLoader())
                        .findFirst()
                        .orElseThrow()
                        .route(fault, engine);
    }

    protected Device verbs() {
        return engine;
    }

    protected Mr regMr(Pd pd, Mapping mapping, Set<Access> access) throws VerbsException {
        return engine.regMr(pd, mapping, access);
    }

    protected void postSend(Qp qp, List<SendWr> chain, ByteBuffer inlineData) throws VerbsException {
        engine.postSend(qp, chain, inlineData);
    }

    protected void postAllOrNone(Qp qp, List<SendWr> chain, ByteBuffer inlineData) throws VerbsException {
        engine.postAllOrNone(qp, chain, inlineData);
    }

    protected void sendEventsTo(Events.Listener listener) {
        engine.sendEventsTo(listener);
    }
}
