package io.qpkit.internal.profile;

import io.qpkit.rules.Rule;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one driver is known to do. What it leaves out is not known.
 *
 * @param origin the code that was read, or the run that was recorded
 * @param capabilities whether the driver has a {@link QpType} or {@link Feature}, by its name
 * @param choices the outcomes that it takes for {@code may} rules
 * @param yaml the text that it was read from
 */
public record Profile(
        String name,
        String title,
        Basis basis,
        String origin,
        Target target,
        Map<String, Boolean> capabilities,
        Map<Limit, Integer> limits,
        Map<Rule, Set<String>> choices,
        List<Departure> departures,
        String yaml) {
    public enum Basis {
        SOURCE("read from source, not measured"),
        RUN("recorded from a run");

        private final String words;

        Basis(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }

    /** The devices that a profile is meant for. */
    public record Target(
            List<String> drivers,
            @Nullable Versions kernel,
            @Nullable Versions provider) {}
}
