package io.qpkit.internal.kit.run;

import io.qpkit.internal.host.Host;
import io.qpkit.internal.profile.Profile;
import io.qpkit.verbs.DeviceInfo;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to run.
 *
 * @param strict has a warning fail its case
 * @param peer the device of the second QP
 * @param host where the devices are, if not in this process; the runner closes it
 * @param profile says what the device is known to do, so that nobody waits for what it will not
 */
public record RunSettings(
        boolean strict,
        Timeouts timeouts,
        @Nullable DeviceSource peer,
        @Nullable Host host,
        Function<DeviceInfo, Optional<Profile>> profile) {
    public static RunSettings standard() {
        return new RunSettings(false, Timeouts.STANDARD, null, null, device -> Optional.empty());
    }

    public RunSettings withStrict(boolean value) {
        return new RunSettings(value, timeouts, peer, host, profile);
    }

    public RunSettings withTimeouts(Timeouts value) {
        return new RunSettings(strict, value, peer, host, profile);
    }

    public RunSettings withPeer(DeviceSource value) {
        return new RunSettings(strict, timeouts, value, host, profile);
    }

    public RunSettings withHost(Host value) {
        return new RunSettings(strict, timeouts, peer, value, profile);
    }

    public RunSettings withProfile(Function<DeviceInfo, Optional<Profile>> value) {
        return new RunSettings(strict, timeouts, peer, host, value);
    }
}
