package io.qpkit.verbs;

import java.util.Optional;

/** {@code enum ibv_mtu}. */
public enum Mtu {
    MTU_256(1),
    MTU_512(2),
    MTU_1024(3),
    MTU_2048(4),
    MTU_4096(5);

    private static final Mtu[] BY_CODE = values();

    private final int code;

    Mtu(int code) {
        this.code = code;
    }

    public static Optional<Mtu> ofCode(long code) {
        return code >= 1 && code <= BY_CODE.length ? Optional.of(BY_CODE[(int) code - 1]) : Optional.empty();
    }

    public int code() {
        return code;
    }

    public int bytes() {
        return 128 << code;
    }
}
