package io.qpkit.internal.kit.run;

import java.util.function.Supplier;

/** A call as a failure shows it. Most cases pass, so its text is made only on demand. */
record Call(String name, String subject, Supplier<String> arguments) {
    static Call of(String name, String subject) {
        return new Call(name, subject, () -> "");
    }
}
