package io.qpkit.internal.kit.result;

import java.util.Locale;

/** How a case ended. A skip is never a pass. */
public enum Outcome {
    PASSED,
    FAILED,
    WARNED,
    /** A departure that the driver's profile lists. */
    KNOWN,
    SKIPPED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
