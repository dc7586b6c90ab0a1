package io.qpkit.ibverbs.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The buffer through which a call's arguments and then its answer cross, written and read in order from its start. */
public final class Words {
    /** Room for the longest answer that C writes through JNI, which is a full poll. */
    private static final int LEAST_BYTES = (1 + Call.BATCH * 8) * Long.BYTES;

    private static final ThreadLocal<Words> OF_THREAD = ThreadLocal.withInitial(Words::new);

    private ByteBuffer buffer = allocate(LEAST_BYTES);
    private long address;
    private int next;
    private int end;

    private Words() {}

    /** The calling thread's buffer, empty. */
    public static Words begin() {
        Words words = OF_THREAD.get();
        words.next = 0;
        return words;
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }

    /** The address to give to JNI. What is taken next is the start of its answer. */
    long pass() {
        if (address == 0) {
            address = Jni.bufferAddress(buffer);
        }
        next = 0;
        end = buffer.capacity();
        return address;
    }

    /** The words that were put. */
    public long[] toArray() {
        long[] words = new long[next / Long.BYTES];
        buffer.asLongBuffer().get(words);
        return words;
    }

    /** Makes these the words that are taken next. */
    public Words answer(long[] words) {
        next = 0;
        for (long word : words) {
            put(word);
        }
        end = next;
        next = 0;
        return this;
    }

    public Words put(long value) {
        if (next == buffer.capacity()) {
            buffer = allocate(Math.multiplyExact(2, next)).put(buffer).clear();
            address = 0;
        }
        buffer.putLong(next, value);
        next += Long.BYTES;
        return this;
    }

    /** Keys and numbers are unsigned in C. */
    public Words put(int value) {
        return put(Integer.toUnsignedLong(value));
    }

    Words put(boolean value) {
        return put(value ? 1 : 0);
    }

    /** The length, then eight bytes to a word, the first of them highest. */
    public Words put(byte[] bytes) {
        put(bytes.length);
        ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(bytes, wholeWords(bytes.length)));
        while (padded.hasRemaining()) {
            put(padded.getLong());
        }
        return this;
    }

    boolean hasMore() {
        return next < end;
    }

    public long take() {
        require(Long.BYTES);
        long value = buffer.getLong(next);
        next += Long.BYTES;
        return value;
    }

    public int takeInt() {
        return (int) take();
    }

    boolean takeFlag() {
        return take() != 0;
    }

    public byte[] takeBytes() {
        int length = takeInt();
        require(Integer.toUnsignedLong(length));
        ByteBuffer padded = ByteBuffer.allocate(wholeWords(length));
        while (padded.hasRemaining()) {
            padded.putLong(take());
        }
        return Arrays.copyOf(padded.array(), length);
    }

    public String takeText() {
        return new String(takeBytes(), StandardCharsets.UTF_8);
    }

    private void require(long bytes) {
        if (bytes > end - next) {
            throw new IllegalStateException("the agent's answer ends too soon, after " + end / Long.BYTES + " words");
        }
    }

    private static int wholeWords(int bytes) {
        return (bytes + Long.BYTES - 1) / Long.BYTES * Long.BYTES;
    }
}
