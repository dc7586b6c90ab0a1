package io.qpkit.internal.model.observation;

import io.qpkit.verbs.Handle;

/** The names under which a verdict speaks of objects and bytes. */
public interface Labels {
    String of(Handle handle);

    String at(long addr);
}
