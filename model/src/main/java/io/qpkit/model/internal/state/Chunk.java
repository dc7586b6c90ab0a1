package io.qpkit.model.internal.state;

import io.qpkit.internal.model.rule.RuleId;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run of bytes, or of undefined ones, and the rule that put it there. Chunks share arrays that nobody changes. */
public final class Chunk {
    private final byte @Nullable [] bytes;
    private final int offset;
    private final int length;
    private final @Nullable RuleId origin;

    private Chunk(byte @Nullable [] bytes, int offset, int length, @Nullable RuleId origin) {
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
        this.origin = origin;
    }

    public static Chunk of(byte[] bytes, @Nullable RuleId origin) {
        return new Chunk(bytes, 0, bytes.length, origin);
    }

    public static Chunk undefined(int length) {
        return new Chunk(null, 0, length, null);
    }

    /** The chunks as one array, unless a byte is undefined. */
    public static Optional<byte[]> join(List<Chunk> chunks) {
        ByteBuffer joined =
                ByteBuffer.allocate(chunks.stream().mapToInt(Chunk::length).sum());
        for (Chunk chunk : chunks) {
            if (chunk.bytes == null) {
                return Optional.empty();
            }
            joined.put(chunk.bytes, chunk.offset, chunk.length);
        }
        return Optional.of(joined.array());
    }

    public int length() {
        return length;
    }

    boolean isDefined() {
        return bytes != null;
    }

    /** Null if the caller put it there. */
    public @Nullable RuleId origin() {
        return origin;
    }

    public Chunk slice(int from, int to) {
        return new Chunk(bytes, bytes == null ? 0 : offset + from, to - from, origin);
    }

    public Chunk by(@Nullable RuleId rule) {
        return bytes == null ? this : new Chunk(bytes, offset, length, rule);
    }

    /** The first position at which {@code seen}, read from {@code seenOffset}, differs; -1 if there is none. */
    public int mismatch(byte[] seen, int seenOffset) {
        return bytes == null
                ? -1
                : Arrays.mismatch(bytes, offset, offset + length, seen, seenOffset, seenOffset + length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Chunk that) || length != that.length || origin != that.origin) {
            return false;
        }
        if (bytes == null || that.bytes == null || (bytes == that.bytes && offset == that.offset)) {
            return bytes == that.bytes;
        }
        return mismatch(that.bytes, that.offset) < 0;
    }

    @Override
    public int hashCode() {
        return 31 * length + (bytes == null || length == 0 ? -1 : bytes[offset]);
    }
}
