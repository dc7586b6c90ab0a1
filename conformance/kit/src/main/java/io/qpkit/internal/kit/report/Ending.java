package io.qpkit.internal.kit.report;

import java.util.Locale;

/** Why a run stopped. */
public enum Ending {
    COMPLETE("The run finished"),
    INTERRUPTED("The run was interrupted"),
    DEVICE_LOST("The device could not be opened again"),
    INTERNAL_ERROR("An error in qpkit stopped the run"),
    SHARDS_MISSING("Shards are missing, so the report ends");

    private final String sentence;

    Ending(String sentence) {
        this.sentence = sentence;
    }

    String sentence() {
        return sentence;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
