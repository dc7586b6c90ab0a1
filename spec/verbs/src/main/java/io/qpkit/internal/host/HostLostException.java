package io.qpkit.internal.host;

/** The agent has ended or has stopped answering. The message says which. */
public final class HostLostException extends RuntimeException {
    public HostLostException(String how) {
        super(how, null, false, false);
    }
}
