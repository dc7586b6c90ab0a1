package io.qpkit.internal.kit.awkward;

import io.qpkit.internal.kit.inject.InterceptingDevice;
import io.qpkit.internal.kit.inject.TrackedQp;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import java.util.concurrent.TimeUnit;

/** Carries each send out before it looks at the next, as a software loopback does. */
final class Eager extends InterceptingDevice {
    private static final long ROUND_TRIPS_NS = TimeUnit.MICROSECONDS.toNanos(100);

    Eager(Device inner) {
        super(inner);
    }

    @Override
    protected void send(TrackedQp qp, SendWr wr) throws VerbsException {
        super.send(qp, wr);
        finish(inner);
    }

    static void finish(Device device) {
        long doneNs = device.nowNs() + ROUND_TRIPS_NS;
        while (device.nowNs() < doneNs) {
            device.await(doneNs);
        }
    }
}
