package io.qpkit.internal.kit.profile;

import java.util.List;

/** A long list in a sentence. */
final class Listing {
    private Listing() {}

    static String first(int most, List<String> items) {
        return String.join(", ", items.subList(0, Math.min(most, items.size())))
                + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
    }
}
