package io.qpkit.softroce.internal.resource;

import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.VerbsException;

/** The device's sizes, and the refusal of a value that is past one. */
public final class Limits {
    public static final int PORT = 1;
    public static final int GID_INDEX = 0;
    static final int GID_TABLE = 8;
    static final int PKEY_TABLE = 4;
    public static final int QUEUE_DEPTH = 16_384;
    static final int SGE = 32;
    static final int CQE = 1 << 20;
    public static final int INLINE_BYTES = 1024;
    static final int RD_ATOMIC = 16;
    public static final int MESSAGE_BYTES = 1 << 30;
    public static final int OBJECTS_OF_A_KIND = 1 << 20;
    public static final Mtu MTU = Mtu.MTU_4096;

    private Limits() {}

    public static int of(Limit limit) {
        return switch (limit) {
            case MAX_QP_WR, MAX_SRQ_WR -> QUEUE_DEPTH;
            case MAX_SGE, MAX_SRQ_SGE -> SGE;
            case MAX_CQE -> CQE;
            case MAX_QP_RD_ATOM, MAX_QP_INIT_RD_ATOM -> RD_ATOMIC;
            case PHYS_PORT_CNT -> 1;
            case PKEY_TBL_LEN -> PKEY_TABLE;
            case GID_TBL_LEN -> GID_TABLE;
            case MAX_MTU, ACTIVE_MTU -> MTU.code();
        };
    }

    public static void requireRange(String name, long value, long least, long most) throws VerbsException {
        if (value < least || value > most) {
            throw invalid(name + " is " + value + ", outside " + least + " to " + most);
        }
    }

    /** Works out the member's name only for a refusal. */
    public static void requireRange(QpField field, long value, long least, long most) throws VerbsException {
        if (value < least || value > most) {
            requireRange(field.cName(), value, least, most);
        }
    }

    public static VerbsException invalid(String reason) {
        return new VerbsException(Errno.EINVAL, reason);
    }
}
