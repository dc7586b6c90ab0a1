package io.qpkit.internal.kit.run;

import io.qpkit.internal.kit.result.Finding;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends a case before its last step. It is an answer and no error, so it carries no stack trace. */
final class CaseStopped extends RuntimeException {
    private final transient @Nullable Finding failure;

    private CaseStopped(String reason, @Nullable Finding failure) {
        super(reason, null, false, false);
        this.failure = failure;
    }

    static CaseStopped skip(String reason) {
        return new CaseStopped(reason, null);
    }

    static CaseStopped fail(Finding failure) {
        return new CaseStopped(failure.expected(), failure);
    }

    Optional<Finding> failure() {
        return Optional.ofNullable(failure);
    }
}
