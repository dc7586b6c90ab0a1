package io.qpkit.cli;

import io.qpkit.internal.kit.inject.SeededBug;
import io.qpkit.preload.internal.Route;
import io.qpkit.softroce.internal.device.SoftDevice;
import io.qpkit.softroce.internal.resource.Events;
import io.qpkit.softroce.internal.resource.Mapping;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.AsyncEvent;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.ForwardingDevice;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Takes the calls of {@code qpkit exec --inject} through the seeded bug. What {@link Device} has no word for goes round it. */
public final class SeededBugRoute extends Route {
    public static final class Provider implements Injector {
        @Override
        public Route route(String bug, SoftDevice engine) {
            return new SeededBugRoute(SeededBug.named(bug), engine);
        }
    }

    private static final ThreadLocal<Mapping> MAPPING = new ThreadLocal<>();
    private static final ThreadLocal<ByteBuffer> INLINE_DATA = new ThreadLocal<>();
    private final Queue<AsyncEvent> events = new ConcurrentLinkedQueue<>();
    private final Queue<Cq> notifications = new ConcurrentLinkedQueue<>();
    private final Device buggy;

    private SeededBugRoute(SeededBug bug, SoftDevice engine) {
        super(engine);
        buggy = bug.wrap(new Beneath(engine));
    }

    @Override
    protected Device verbs() {
        return buggy;
    }

    @Override
    protected Mr regMr(Pd pd, Mapping memory, Set<Access> access) throws VerbsException {
        MAPPING.set(memory);
        return buggy.regMr(pd, memory.windows().get(0), access);
    }

    @Override
    protected void postSend(Qp qp, List<SendWr> chain, ByteBuffer bytes) throws VerbsException {
        INLINE_DATA.set(bytes);
        buggy.postSend(qp, chain);
    }

    @Override
    protected void postAllOrNone(Qp qp, List<SendWr> chain, ByteBuffer bytes) throws VerbsException {
        postSend(qp, chain, bytes);
    }

    @Override
    protected void sendEventsTo(Events.Listener listener) {
        engine.sendEventsTo(new Events.Listener() {
            @Override
            public void onAsyncEvent(AsyncEvent event) {
                events.add(event);
                buggy.pollAsyncEvent().ifPresent(listener::onAsyncEvent);
            }

            @Override
            public void onCompletionEvent(Cq cq) {
                notifications.add(cq);
                buggy.pollCqEvent().ifPresent(listener::onCompletionEvent);
            }
        });
    }

    /** The engine as the seeded bug sees it. */
    private final class Beneath extends ForwardingDevice {
        Beneath(SoftDevice engine) {
            super(engine);
        }

        @Override
        public Mr regMr(Pd pd, ByteBuffer firstWindow, Set<Access> access) throws VerbsException {
            return engine.regMr(pd, MAPPING.get(), access);
        }

        @Override
        public void postSend(Qp qp, List<SendWr> chain) throws VerbsException {
            engine.postSend(qp, chain, INLINE_DATA.get());
        }

        @Override
        public Optional<AsyncEvent> pollAsyncEvent() {
            return Optional.ofNullable(events.poll());
        }

        @Override
        public Optional<Cq> pollCqEvent() {
            return Optional.ofNullable(notifications.poll());
        }
    }
}
