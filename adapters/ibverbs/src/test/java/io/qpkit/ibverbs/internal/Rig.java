package io.qpkit.ibverbs.internal;

import io.qpkit.ibverbs.Ibverbs;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.VerbsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A mock device with a PD and a CQ. */
final class Rig implements AutoCloseable {
    static final QpCap CAP = new QpCap(8, 4, 3, 2, 64);

    final Device device;
    final Pd pd;
    final Cq cq;

    Rig(String name, boolean extended) throws DeviceUnavailableException, VerbsException {
        device = new Ibverbs().open("ibverbs:" + name, DeviceOptions.NONE.withExtendedVerbs(extended));
        pd = device.allocPd();
        cq = device.createCq(1000);
    }

    Qp qp(QpType type) throws VerbsException {
        return device.createQp(pd, new QpInitAttr(type, cq, cq, null, CAP, false, 1));
    }

    Qp qp(QpType type, QpState state) throws VerbsException {
        Qp qp = qp(type);
        device.modifyQp(qp, QpAttr.EMPTY.withState(state), AttrMask.of(Attr.STATE));
        return qp;
    }

    interface Calls {
        void make() throws Exception;
    }

    /** What the mock was given during the calls, a line for each. */
    static List<String> seen(Calls calls) throws Exception {
        Path log = Files.writeString(Path.of(System.getenv("MOCK_VERBS_LOG")), "");
        calls.make();
        return Files.readAllLines(log);
    }

    @Override
    public void close() {
        device.close();
    }
}
