package dev.weir.journal;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A sparse index of where the newest records lie, so that a reader reaches one without walking its whole segment. It is a
 * ring that the writer fills and any thread reads, and neither waits for the other.
 */
final class RecentRecords {
    /** A reader walks less than this from an entry to its record. */
    static final int SPACING_BYTES = 16 << 10;

    /** With that spacing, these cover the last 256 MB or more. */
    static final int ENTRIES = 1 << 14;

    private final AtomicLongArray sequences;
    private final AtomicLongArray places;
    private final AtomicLong count = new AtomicLong();
    private final int capacity;

    /** The capacity is a power of two, or 0 for a journal without a writer. */
    RecentRecords(int capacity) {
        this.capacity = capacity;
        sequences = new AtomicLongArray(capacity);
        places = new AtomicLongArray(capacity);
    }

    void add(long sequence, int segment, int position) {
        long entry = count.get();
        sequences.lazySet(slot(entry), sequence);
        places.lazySet(slot(entry), (long) segment << Integer.SIZE | position);
        count.lazySet(entry + 1);
    }

    /** Moves the cursor to the last indexed record up to {@code wanted}, unless there is none later than {@code after}. */
    boolean approach(SegmentCursor cursor, long after, long wanted) {
        long high = count.get() - 1;
        long low = Math.max(0, high + 2 - capacity);
        if (low > high) {
            return false;
        }
        while (low < high) {
            long middle = (low + high + 1) >>> 1;
            if (sequences.get(slot(middle)) <= wanted) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        long sequence = sequences.get(slot(low));
        long place = places.get(slot(low));
        boolean overwritten = count.get() - low >= capacity;
        if (overwritten || sequence <= after || sequence > wanted) {
            return false;
        }
        cursor.enter((int) (place >>> Integer.SIZE), (int) place, sequence);
        return true;
    }

    private int slot(long entry) {
        return (int) entry & (capacity - 1);
    }
}
