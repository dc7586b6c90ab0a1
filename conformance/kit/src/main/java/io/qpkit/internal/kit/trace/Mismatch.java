package io.qpkit.internal.kit.trace;

import io.qpkit.rules.Rule;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What two ends disagree on.
 *
 * @param harmful whether it does harm with the requests that the trace shows, and not only with others
 * @param statuses those that it can make a request fail with
 */
record Mismatch(
        String subject, String cause, @Nullable Rule rule, String mend, boolean harmful, List<WcStatus> statuses) {}
