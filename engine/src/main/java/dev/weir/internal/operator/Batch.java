package dev.weir.internal.operator;

import dev.weir.internal.time.WatermarkTrack;
import dev.weir.internal.value.Range;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Rows on their way from one operator to the next: columns, and a selection of their lanes. An operator owns the batch that
 * it gives, and refills it for each push. The vectors never change, so the next one binds to them when it is built.
 */
public final class Batch {
    public final Vector[] columns;
    /** The bounds of each lane's window. Without a window they are minus and plus infinity. */
    public final long[] windowStarts;

    public final long[] windowEnds;
    public final WatermarkTrack watermarks;
    /** Every lane, in order. */
    public final int[] allLanes;

    /** How many lanes are filled, whether or not they are selected. */
    public int size;
    /** The selected lanes, which rise, and their number. */
    public int[] lanes;

    public int count;
    /** Bounds on the times of the selected lanes. Valid only in a batch that goes to the windows. */
    public final Range times;

    public Change change = Change.CLOSED;

    public Origin origin;

    /** A batch of rows that have no window. */
    public Batch(Vector[] columns, int capacity, Origin origin) {
        this(columns, filled(capacity, Times.MINUS_INFINITY), filled(capacity, Times.PLUS_INFINITY), origin);
    }

    /** A batch of the rows of windows. */
    public Batch(Vector[] columns, long[] windowStarts, long[] windowEnds, Origin origin) {
        this.origin = origin;
        int capacity = windowStarts.length;
        this.columns = columns;
        this.windowStarts = windowStarts;
        this.windowEnds = windowEnds;
        watermarks = new WatermarkTrack(capacity);
        times = new Range();
        allLanes = IntStream.range(0, capacity).toArray();
        lanes = allLanes;
    }

    /** A batch of some of another's rows, in the same lanes, with these columns. */
    public Batch(Vector[] columns, Batch rows) {
        this(columns, rows, rows.windowStarts, rows.windowEnds);
    }

    private Batch(Vector[] columns, Batch rows, long[] windowStarts, long[] windowEnds) {
        this.columns = columns;
        this.windowStarts = windowStarts;
        this.windowEnds = windowEnds;
        origin = rows.origin;
        watermarks = rows.watermarks;
        times = rows.times;
        allLanes = rows.allLanes;
        lanes = allLanes;
    }

    /** A batch of the same rows without their window bounds, which mean nothing to a later step. */
    public Batch withoutWindows() {
        return new Batch(
                columns, this, filled(capacity(), Times.MINUS_INFINITY), filled(capacity(), Times.PLUS_INFINITY));
    }

    private static long[] filled(int length, long value) {
        long[] values = new long[length];
        Arrays.fill(values, value);
        return values;
    }

    public int capacity() {
        return allLanes.length;
    }

    /** Selects some lanes of the rows that another batch now holds. */
    public Batch select(Batch rows, int[] chosen, int chosenCount) {
        size = rows.size;
        change = rows.change;
        origin = rows.origin;
        lanes = chosen;
        count = chosenCount;
        return this;
    }

    /** An array that starts with the selected lanes between two places: the selection itself, or else {@code spare}. */
    public int[] lanesFrom(int from, int to, int[] spare) {
        if (from == 0) {
            return lanes;
        }
        System.arraycopy(lanes, from, spare, 0, to - from);
        return spare;
    }

    /** Selects all of that many lanes. */
    public Batch fill(int filled) {
        size = filled;
        lanes = allLanes;
        count = filled;
        return this;
    }
}
