package io.qpkit.internal.kit.run;

import java.nio.ByteBuffer;

/** The memory that the cases on one open device register, each from its start. */
final class BufferPool {
    static final int BYTES = 16 << 20;

    private static final int PAGE = 4096;
    private static final int FIRST_BYTES = 1 << 20;

    private ByteBuffer memory = allocate(FIRST_BYTES);
    private int used;
    private int total;

    void rewind() {
        used = 0;
        total = 0;
    }

    /** Starts on a page, so that atomics are aligned and no two regions share one. */
    ByteBuffer take(int length) {
        int pages = (length + PAGE - 1) / PAGE * PAGE;
        total += pages;
        if (total > BYTES) {
            throw CaseStopped.skip("the scenario needs more than the limit of " + (BYTES >> 20) + " MiB of buffers");
        }
        if (used + pages > memory.capacity()) {
            memory = allocate(BYTES);
            used = 0;
        }
        used += pages;
        return memory.slice(used - pages, length);
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocateDirect(bytes + PAGE).alignedSlice(PAGE);
    }
}
