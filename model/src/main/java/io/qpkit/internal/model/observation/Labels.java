package io.qpkit.internal.model.observation;

import io.qpkit.verbs.Handle;

/** The names under which a verdict speaks of objects and bytes. */
public interface Labels {
    /** For a caller who words nothing. */
    Labels NONE = new Labels() {
        @Override
        public String of(Handle handle) {
            return "";
        }

        @Override
        public String at(long addr) {
            return "";
        }
    };

    String of(Handle handle);

    String at(long addr);
}
