package io.qpkit.softroce.internal.resource;

import io.qpkit.verbs.Pd;

/** A protection domain: a QP reaches only the regions and address handles of its own. */
public final class ProtectionDomain extends RefCounted {
    public final Pd handle;

    public ProtectionDomain(int number) {
        handle = new Pd(number);
    }
}
