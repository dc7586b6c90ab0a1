package io.qpkit.ibverbs.internal;

import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.OutOfReachException;

/** GIDs and address vectors, to and from words. */
final class AddressWords {
    /** An {@code ibv_ah_attr} of zeros. */
    static final AhAttr UNSET = new AhAttr(0, 0, 0, null);

    private AddressWords() {}

    static void putGid(Words out, Gid gid) {
        out.put(gid.high());
        out.put(gid.low());
    }

    static Gid takeGid(Words in) {
        return new Gid(in.take(), in.take());
    }

    static void putAhAttr(Words out, AhAttr attr) {
        out.put(fitting(attr.portNum(), Byte.SIZE, "port_num"));
        out.put(fitting(attr.dlid(), Short.SIZE, "dlid"));
        out.put(fitting(attr.sl(), Byte.SIZE, "sl"));
        AhAttr.Grh grh = attr.grh();
        out.put(grh != null);
        if (grh != null) {
            putGid(out, grh.dgid());
            out.put(fitting(grh.sgidIndex(), Byte.SIZE, "sgid_index"));
            out.put(fitting(grh.hopLimit(), Byte.SIZE, "hop_limit"));
            out.put(fitting(grh.trafficClass(), Byte.SIZE, "traffic_class"));
            out.put(grh.flowLabel());
        }
    }

    /** Cut to its width, an index past a table of 256 or 1,024 GIDs would name the first of them. */
    private static int fitting(int value, int bits, String member) {
        if (value >>> bits != 0) {
            throw new OutOfReachException("libibverbs' " + member + " has " + bits + " bits and cannot hold " + value);
        }
        return value;
    }

    static AhAttr takeAhAttr(Words in) {
        return new AhAttr(
                in.takeInt(),
                in.takeInt(),
                in.takeInt(),
                in.takeFlag()
                        ? new AhAttr.Grh(takeGid(in), in.takeInt(), in.takeInt(), in.takeInt(), in.takeInt())
                        : null);
    }
}
