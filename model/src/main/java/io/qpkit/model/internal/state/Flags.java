package io.qpkit.model.internal.state;

/** An immutable set of an enum's constants. States are hashed and compared far more often than an {@code EnumSet} is quick for. */
public record Flags<E extends Enum<E>>(int bits) {
    public static <E extends Enum<E>> Flags<E> none() {
        return new Flags<>(0);
    }

    public boolean contains(E flag) {
        return (bits & bit(flag)) != 0;
    }

    public Flags<E> with(E flag, boolean set) {
        return contains(flag) == set ? this : new Flags<>(bits ^ bit(flag));
    }

    @SuppressWarnings("EnumOrdinal")
    private static int bit(Enum<?> flag) {
        return 1 << flag.ordinal();
    }
}
