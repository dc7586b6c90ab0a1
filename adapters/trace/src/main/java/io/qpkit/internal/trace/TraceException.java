package io.qpkit.internal.trace;

/** A file that is no trace, or none that this version reads. The message is fit to show as it is. */
public final class TraceException extends Exception {
    TraceException(String message) {
        super(message);
    }
}
