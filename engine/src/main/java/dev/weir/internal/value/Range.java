package dev.weir.internal.value;

/** The least and the greatest of some longs. One object serves again and again. */
public final class Range {
    public long least;
    public long greatest;

    /** Of the first {@code count} values, of which there is at least one. */
    public void cover(long[] values, int count) {
        long low = values[0];
        long high = values[0];
        // One unsigned comparison tests both ends, and a new extreme is rare enough for the branch to be predicted.
        long origin = low + Long.MIN_VALUE;
        long limit = high - origin;
        for (int i = 1; i < count; i++) {
            if (values[i] - origin > limit) {
                low = Math.min(low, values[i]);
                high = Math.max(high, values[i]);
                origin = low + Long.MIN_VALUE;
                limit = high - origin;
            }
        }
        least = low;
        greatest = high;
    }

    /** The same, of the values in some lanes. */
    public void cover(long[] values, int[] lanes, int count) {
        least = values[lanes[0]];
        greatest = least;
        for (int i = 1; i < count; i++) {
            least = Math.min(least, values[lanes[i]]);
            greatest = Math.max(greatest, values[lanes[i]]);
        }
    }
}
