package io.qpkit.ibverbs.internal;

import java.util.Optional;

/** {@code RLIMIT_MEMLOCK}, which bounds what a process without {@code CAP_IPC_LOCK} can register. */
final class Memlock {
    static final String HOW_TO_RAISE =
            "raise it with 'ulimit -l unlimited', a memlock line in /etc/security/limits.conf, or a container's --ulimit memlock=-1";

    private Memlock() {}

    /** In the unit of {@code ulimit -l}, or empty if there is none. */
    static Optional<String> limit(Transport transport) {
        Words words = Words.begin();
        long bytes = transport.call(Call.READ_MEMLOCK_LIMIT, words) == 0 ? words.take() : -1;
        return bytes < 0 ? Optional.empty() : Optional.of(bytes / 1024 + " KiB");
    }
}
