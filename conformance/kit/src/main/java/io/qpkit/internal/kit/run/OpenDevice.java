package io.qpkit.internal.kit.run;

import io.qpkit.internal.host.Host;
import io.qpkit.internal.host.RemoteCalls;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceUnavailableException;
import org.jspecify.annotations.Nullable;

/** A device between its opening and its closing, with the memory that its cases use. {@code remote} is for one on a host. */
record OpenDevice(
        Device device,
        DeviceInfo info,
        BufferPool pool,
        @Nullable RemoteCalls remote) {
    static OpenDevice from(DeviceSource source, RunSettings settings) throws DeviceUnavailableException {
        DeviceSource peer = settings.peer();
        Host host = settings.host();
        Device device = peer == null ? source.open() : PairedDevice.open(source, peer);
        return new OpenDevice(device, device.info(), new BufferPool(), host == null ? null : host.calls());
    }
}
