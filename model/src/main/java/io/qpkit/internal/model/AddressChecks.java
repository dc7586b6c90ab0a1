package io.qpkit.internal.model;

import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Port;

/** The rules for an address vector, in a modify or in an address handle. */
final class AddressChecks {
    /** What a caller who leaves the vector out has passed. */
    static final AhAttr ZEROED = new AhAttr(0, 0, 0, null);

    private AddressChecks() {}

    static void apply(Admission admission, DeviceInfo device, AhAttr av, String member) {
        AhAttr.Grh grh = av.grh();
        int ports = device.limit(Limit.PHYS_PORT_CNT);
        admission
                .mustRefuse(
                        av.portNum() < 1 || av.portNum() > ports,
                        RuleId.AV_PORT,
                        member + ".port_num is " + av.portNum() + " and the ports are 1 to " + ports)
                .mustRefuse(
                        grh == null && device.port().linkLayer() == Port.LinkLayer.ETHERNET,
                        RuleId.AV_ROCE_GRH,
                        member + ".is_global is 0 on a RoCE port")
                .mustRefuse(
                        grh != null && !device.port().gids().containsKey(grh.sgidIndex()),
                        RuleId.AV_SGID_INDEX,
                        member + ".grh.sgid_index names no GID of the port");
    }

    /** Whether the number is that of a port of the device about which nothing is known. */
    static boolean isAnotherPort(DeviceInfo device, long port) {
        return port >= 1
                && port <= device.limit(Limit.PHYS_PORT_CNT)
                && port != device.port().number();
    }
}
