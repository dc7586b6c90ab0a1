package io.qpkit.cli;

import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceProvider;
import io.qpkit.verbs.ForwardingDevice;
import java.util.List;

/** A provider that runs in a worker, and ends that process when a CQ is armed. */
public final class DyingDevice implements DeviceProvider {
    static final String NAME = "test-dying";

    @Override
    public List<String> deviceNames() {
        return List.of(NAME);
    }

    @Override
    public boolean runsNativeCode() {
        return true;
    }

    @Override
    public Device open(String name, DeviceOptions options) {
        return new ForwardingDevice(SoftRoce.inMemory()) {
            @Override
            public void reqNotifyCq(Cq cq, boolean solicitedOnly) {
                Runtime.getRuntime().halt(9);
            }
        };
    }
}
