package dev.weir.journal;

import java.util.concurrent.atomic.AtomicInteger;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.core.io.ReferenceOwner;
import org.jspecify.annotations.Nullable;

/**
 * Writes to the pages just ahead of an appender, from another thread and without changing a byte, so that the appender finds
 * them ready. Its methods are synchronized because touching a page that is no longer mapped would kill the JVM.
 */
final class PageToucher {
    private static final int PAGE_BYTES = 4096;
    private static final int PAGES_PER_CALL = 8;
    /** Well within the free space that the writer keeps checked. */
    private static final int AHEAD_BYTES = 512 << 10;

    private final AtomicInteger written = new AtomicInteger();
    private final ReferenceOwner owner = ReferenceOwner.temporary("page toucher");
    private final int segmentBytes;
    private @Nullable BytesStore<?, ?> segment;
    private int next;

    PageToucher(int segmentBytes) {
        this.segmentBytes = segmentBytes;
    }

    /** Holds on to a segment's mapping, or to none. The file must not be cut while it does. */
    synchronized void follow(@Nullable BytesStore<?, ?> mapping) {
        if (segment != null) {
            segment.release(owner);
        }
        segment = null;
        if (mapping != null) {
            mapping.reserve(owner);
        }
        segment = mapping;
        next = 0;
    }

    void noteWritten(int position) {
        written.lazySet(position);
    }

    /** False if there was no page to touch. */
    synchronized boolean touch() {
        int position = written.get();
        next = Math.max(next, (position / PAGE_BYTES + 2) * PAGE_BYTES);
        int from = next;
        int end = Math.min(Math.min(segmentBytes, position + AHEAD_BYTES), from + PAGES_PER_CALL * PAGE_BYTES);
        for (; segment != null && next < end; next += PAGE_BYTES) {
            segment.compareAndSwapInt(next, 0, 0);
        }
        return next > from;
    }
}
