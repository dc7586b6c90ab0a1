package io.qpkit.model.internal.state;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.RuleId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What registered memory holds. A byte that nobody has written is undefined. */
public final class Memory {
    public static final Memory EMPTY = new Memory(List.of());

    private record Extent(long addr, Chunk chunk) {
        long end() {
            return addr + chunk.length();
        }

        Extent within(long from, long to) {
            long start = Math.max(from, addr);
            return new Extent(start, chunk.slice((int) (start - addr), (int) (Math.min(to, end()) - addr)));
        }
    }

    /** In address order, without overlap. */
    private final List<Extent> extents;

    private Memory(List<Extent> extents) {
        this.extents = extents;
    }

    public List<Chunk> gather(List<Span> spans) {
        List<Chunk> chunks = new ArrayList<>();
        for (Span span : spans) {
            long at = span.addr();
            for (Extent extent : extents) {
                if (at < span.end() && extent.end() > at && extent.addr() < span.end()) {
                    Extent part = extent.within(at, span.end());
                    if (part.addr() > at) {
                        chunks.add(Chunk.undefined((int) (part.addr() - at)));
                    }
                    chunks.add(part.chunk());
                    at = part.end();
                }
            }
            if (at < span.end()) {
                chunks.add(Chunk.undefined((int) (span.end() - at)));
            }
        }
        return chunks;
    }

    /** Lays the data over the spans, in order, until either runs out. */
    public Memory scatter(List<Span> spans, List<Chunk> data) {
        List<Extent> changed = extents;
        Deque<Chunk> left = new ArrayDeque<>(data);
        for (Span span : spans) {
            long at = span.addr();
            while (at < span.end() && !left.isEmpty()) {
                Chunk next = left.removeFirst();
                int taken = (int) Math.min(next.length(), span.end() - at);
                if (taken < next.length()) {
                    left.addFirst(next.slice(taken, next.length()));
                }
                changed = taken == 0 ? changed : overlay(changed, new Extent(at, next.slice(0, taken)));
                at += taken;
            }
        }
        return new Memory(changed);
    }

    /** Makes the spans undefined. */
    public Memory forget(List<Span> spans) {
        return spans.isEmpty() ? this : scatter(spans, Seq.map(spans, span -> Chunk.undefined(span.length())));
    }

    /** Leaves the bytes as they are, and blames the rule if they change. */
    public Memory guardedBy(RuleId law, List<Span> spans) {
        return scatter(spans, Seq.map(gather(spans), chunk -> chunk.by(law)));
    }

    /** What this memory and the other agree on. */
    Memory sharedWith(Memory other) {
        if (equals(other)) {
            return this;
        }
        Set<Extent> own = Collections.newSetFromMap(new IdentityHashMap<>());
        own.addAll(extents);
        Memory shared = this;
        for (Extent theirs : other.extents) {
            int at = 0;
            for (Chunk chunk : own.contains(theirs)
                    ? List.<Chunk>of()
                    : gather(List.of(new Span(theirs.addr(), theirs.chunk().length())))) {
                Chunk same = theirs.chunk().slice(at, at + chunk.length());
                List<Span> span = List.of(new Span(theirs.addr() + at, chunk.length()));
                if (chunk.isDefined() && !chunk.equals(same)) {
                    if (!chunk.equals(same.by(chunk.origin()))) {
                        shared = shared.forget(span);
                    } else if (chunk.origin() == RuleId.DATA_UNTOUCHED) {
                        // The bytes agree, and the other memory knows a nearer rule to blame.
                        shared = shared.scatter(span, List.of(same));
                    }
                }
                at += chunk.length();
            }
        }
        return shared;
    }

    private static List<Extent> overlay(List<Extent> extents, Extent top) {
        List<Extent> changed = new ArrayList<>(extents.size() + 2);
        for (Extent extent : extents) {
            if (extent.addr() < top.addr()) {
                changed.add(extent.end() <= top.addr() ? extent : extent.within(extent.addr(), top.addr()));
            }
        }
        changed.add(top);
        for (Extent extent : extents) {
            if (extent.end() > top.end()) {
                changed.add(extent.addr() >= top.end() ? extent : extent.within(top.end(), extent.end()));
            }
        }
        return changed;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Memory that && extents.equals(that.extents));
    }

    @Override
    public int hashCode() {
        return extents.size();
    }
}
