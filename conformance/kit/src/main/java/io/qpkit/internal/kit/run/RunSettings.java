package io.qpkit.internal.kit.run;

import io.qpkit.internal.host.Host;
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
        Timeouts patience,
        @Nullable DeviceSource peer,
        @Nullable Host host) {
    public static RunSettings standard() {
        return new RunSettings(false, Timeouts.STANDARD, null, null);
    }

    public RunSettings withStrict(boolean value) {
        return new RunSettings(value, patience, peer, host);
    }

    public RunSettings withPatience(Timeouts value) {
        return new RunSettings(strict, value, peer, host);
    }

    public RunSettings withPeer(DeviceSource value) {
        return new RunSettings(strict, patience, value, host);
    }

    public RunSettings withHost(Host value) {
        return new RunSettings(strict, patience, peer, value);
    }
}
