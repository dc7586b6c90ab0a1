package io.qpkit.softroce.internal.transport;

import java.util.function.Supplier;

/**
 * The decisions in which drivers differ. Each policy class is the reference behaviour, and a driver overrides it. A QP
 * gets its own instances, so a subclass can keep state.
 */
public record Policies(
        ResourcePolicy resources,
        Supplier<ModifyPolicy> modify,
        Supplier<PostPolicy> post,
        Supplier<CompletionPolicy> completion,
        Supplier<RequesterPolicy> requester,
        Supplier<ResponderPolicy> responder) {
    public static final Policies REFERENCE = new Policies(
            new ResourcePolicy(),
            ModifyPolicy::new,
            PostPolicy::new,
            CompletionPolicy::new,
            RequesterPolicy::new,
            ResponderPolicy::new);
}
