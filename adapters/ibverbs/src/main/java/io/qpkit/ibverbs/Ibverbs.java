package io.qpkit.ibverbs;

import io.qpkit.ibverbs.internal.Devices;
import io.qpkit.ibverbs.internal.Jni;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceProvider;
import io.qpkit.verbs.DeviceUnavailableException;
import java.util.List;
import java.util.Optional;

/** Opens the devices of the system's libibverbs, as {@code ibverbs:NAME}. */
public final class Ibverbs implements DeviceProvider {
    private static Devices devices() throws DeviceUnavailableException {
        return new Devices(Jni.load(), Devices.PREFIX);
    }

    @Override
    public List<String> deviceNames() {
        try {
            return devices().names();
        } catch (DeviceUnavailableException e) {
            return List.of();
        }
    }

    @Override
    public Optional<String> whyNoDevices() {
        try {
            devices().names();
            return Optional.empty();
        } catch (DeviceUnavailableException e) {
            return Optional.of("no " + Devices.PREFIX + "NAME device: " + e.getMessage());
        }
    }

    @Override
    public boolean handles(String name) {
        return name.startsWith(Devices.PREFIX);
    }

    @Override
    public boolean runsNativeCode() {
        return true;
    }

    @Override
    public Device open(String name, DeviceOptions options) throws DeviceUnavailableException {
        return devices().open(name, options);
    }

    /** Creates nothing on the device, and lists ports that are down too. */
    @Override
    public List<String> describe(String name) throws DeviceUnavailableException {
        return devices().describe(name);
    }
}
