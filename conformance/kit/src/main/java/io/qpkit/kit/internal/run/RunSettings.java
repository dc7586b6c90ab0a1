package io.qpkit.kit.internal.run;

import io.qpkit.verbs.internal.Host;
import org.jspecify.annotations.Nullable;

/**
 * How to run.
 *
 * @param strict has a warning fail its case
 * @param peer the device of the second QP
 * @param host where the devices are, if not in this process; the runner closes it
 */
public record RunSettings(
        boolean strict,
        Patience patience,
        @Nullable DeviceSource peer,
        @Nullable Host host) {
    public static RunSettings standard() {
        return new RunSettings(false, Patience.STANDARD, null, null);
    }

    public RunSettings withStrict(boolean value) {
        return new RunSettings(value, patience, peer, host);
    }

    public RunSettings withPatience(Patience value) {
        return new RunSettings(strict, value, peer, host);
    }

    public RunSettings withPeer(DeviceSource value) {
        return new RunSettings(strict, patience, value, host);
    }

    public RunSettings withHost(Host value) {
        return new RunSettings(strict, patience, peer, value);
    }
}
