package io.qpkit.internal.kit.run;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The memory that the cases on one open device register, each from its start. */
final class BufferPool {
    static final int BYTES = 16 << 20;

    private static final int PAGE = 4096;
    private static final int FIRST_BYTES = 1 << 20;

    /** Of the last case. A host knows a buffer by its identity, so one that is asked for again costs it nothing. */
    private final List<ByteBuffer> taken = new ArrayList<>();

    private ByteBuffer memory;
    private int next;
    private int used;
    private int total;

    BufferPool() {
        this(FIRST_BYTES);
    }

    BufferPool(int firstBytes) {
        memory = allocate(firstBytes);
    }

    void rewind() {
        next = 0;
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
            memory = allocate(Math.min(BYTES, 2 * total));
            used = 0;
            taken.clear();
            next = 0;
        }
        used += pages;
        if (next == taken.size() || taken.get(next).capacity() != length) {
            taken.subList(next, taken.size()).clear();
            taken.add(memory.slice(used - pages, length));
        }
        return taken.get(next++);
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocateDirect(bytes + PAGE).alignedSlice(PAGE);
    }
}
