package dev.weir.internal.watch;

import java.util.Arrays;
import java.util.NavigableMap;

/** Counts by slice or window, in a fixed table. When two collide, the one nearer the present keeps the slot. */
final class Tally {
    private final long[] ids;
    private final long[] counts;

    /** The capacity is a power of two. */
    Tally(int capacity) {
        ids = new long[capacity];
        counts = new long[capacity];
    }

    void add(long id, long count, long present) {
        int place = (int) id & (ids.length - 1);
        if (ids[place] != id) {
            if (count == 0 || (counts[place] != 0 && distance(ids[place], present) < distance(id, present))) {
                return;
            }
            ids[place] = id;
            counts[place] = 0;
        }
        counts[place] += count;
    }

    private static double distance(long id, long present) {
        return Math.abs((double) id - (double) present);
    }

    void drainTo(NavigableMap<Long, Long> totals) {
        for (int place = 0; place < ids.length; place++) {
            if (counts[place] != 0) {
                totals.merge(ids[place], counts[place], Long::sum);
            }
        }
        Arrays.fill(counts, 0);
    }
}
