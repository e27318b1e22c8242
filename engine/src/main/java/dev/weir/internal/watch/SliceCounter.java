package dev.weir.internal.watch;

/** Counts a batch's events by slice. This is all the work that a watch does for every event, so it has no branches. */
final class SliceCounter {
    private static final int NEAR_SLICES = 4;
    private static final int FIELD_BITS = Long.SIZE / NEAR_SLICES;

    private SliceCounter() {}

    /** The lanes rise, and there is at least one. */
    static void count(long[] slices, int[] lanes, int count, Tally into, long present) {
        if (!countNear(slices, lanes, count, into, present)) {
            for (int i = 0; i < count; i++) {
                into.add(slices[lanes[i]], 1, present);
            }
        }
    }

    /** Keeps four counts in one long. False, having counted nothing, if the events are spread wider. */
    private static boolean countNear(long[] slices, int[] lanes, int count, Tally into, long present) {
        long base = slices[lanes[count - 1]] - NEAR_SLICES / 2;
        long packed = 0;
        long offsets = 0;
        for (int i = 0; i < count; i++) {
            long offset = slices[lanes[i]] - base;
            offsets |= offset;
            packed += 1L << (offset * FIELD_BITS);
        }
        if (offsets < 0 || offsets >= NEAR_SLICES) {
            return false;
        }
        for (int offset = 0; offset < NEAR_SLICES; offset++) {
            into.add(base + offset, (packed >>> (offset * FIELD_BITS)) & ((1 << FIELD_BITS) - 1), present);
        }
        return true;
    }
}
