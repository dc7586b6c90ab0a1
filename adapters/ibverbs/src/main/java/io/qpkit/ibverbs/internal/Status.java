package io.qpkit.ibverbs.internal;

import io.qpkit.verbs.Errno;
import io.qpkit.verbs.VerbsException;

/** Turns what a {@link Call} returned into an exception. */
final class Status {
    static final int EPERM = 1;
    static final int ENOENT = 2;
    static final int EAGAIN = 11;
    static final int EACCES = 13;
    static final int ENOSYS = 38;

    private Status() {}

    static void check(int status, String call) throws VerbsException {
        if (status != 0) {
            throw refusal(status, call, 0);
        }
    }

    static VerbsException refusal(int status, String call, int badWr) {
        return new VerbsException(new Errno(Math.max(0, status)), describe(status, call), badWr);
    }

    static String describe(int status, String call) {
        return status == Transport.NO_ERRNO
                ? call + " failed without an errno"
                : call + " failed with " + new Errno(status);
    }

    /** Whether the refusal is how providers say that they do not have something. */
    static boolean meansUnsupported(VerbsException refusal) {
        Errno errno = refusal.errno();
        return errno.equals(Errno.EOPNOTSUPP) || errno.equals(Errno.EINVAL) || errno.code() == ENOSYS;
    }
}
