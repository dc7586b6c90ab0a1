package io.qpkit.preload.internal;

import io.qpkit.verbs.Handle;
import io.qpkit.verbs.VerbsException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Pairs the engine's handles with the addresses of the C structures that the program holds. */
final class Handles {
    private final Map<Long, Handle> handles = new ConcurrentHashMap<>();
    private final Map<Handle, Long> objects = new ConcurrentHashMap<>();

    /** Returns the handle. */
    <T extends Handle> T add(long object, T handle) {
        handles.put(object, handle);
        objects.put(handle, object);
        return handle;
    }

    void remove(long object) {
        objects.remove(handles.remove(object));
    }

    <T extends Handle> T get(long object, Class<T> kind) throws VerbsException {
        Handle handle = handles.get(object);
        if (!kind.isInstance(handle)) {
            throw Abi.invalid("0x" + Long.toHexString(object) + " is no live "
                    + kind.getSimpleName().toUpperCase(Locale.ROOT) + " of this device");
        }
        return kind.cast(handle);
    }

    <T extends Handle> @Nullable T getUnlessNull(long object, Class<T> kind) throws VerbsException {
        return object == 0 ? null : get(object, kind);
    }

    long objectOf(Handle handle) {
        return Objects.requireNonNull(objects.get(handle));
    }
}
