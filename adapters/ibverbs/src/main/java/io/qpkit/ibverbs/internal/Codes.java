package io.qpkit.ibverbs.internal;

import java.util.List;

/** Reads the value of a C enum that a provider wrote. */
final class Codes {
    private Codes() {}

    static <T> T decode(List<T> inOrderOfCode, int code, String what) {
        if (code < 0 || code >= inOrderOfCode.size()) {
            throw unknown(code, what);
        }
        return inOrderOfCode.get(code);
    }

    static IllegalStateException unknown(int code, String what) {
        return new IllegalStateException("the provider gave " + Integer.toUnsignedString(code) + " as a " + what);
    }
}
