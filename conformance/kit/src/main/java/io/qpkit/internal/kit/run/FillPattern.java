package io.qpkit.internal.kit.run;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The bytes that regions start with: a function of how many have been drawn, simple enough to repeat in C. */
public final class FillPattern {
    public static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

    private FillPattern() {}

    /** Each eight bytes are one word, least significant byte first. */
    public static byte[] bytes(long firstWord, int length) {
        ByteBuffer words = ByteBuffer.allocate(words(length) * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (long word = firstWord; words.hasRemaining(); word++) {
            long mixed = (word + 1) * MULTIPLIER;
            words.putLong((mixed ^ (mixed >>> 29)) * MULTIPLIER);
        }
        return length == words.capacity() ? words.array() : Arrays.copyOf(words.array(), length);
    }

    public static int words(int length) {
        return (length + Long.BYTES - 1) / Long.BYTES;
    }
}
