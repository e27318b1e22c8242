package dev.weir.internal.watch;

import dev.weir.internal.graph.QueryInspector;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.sketch.Registers;
import dev.weir.internal.value.Grid;
import dev.weir.internal.value.Times;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** What a query did between two samples. The query's thread fills one while the watcher empties the other. */
final class WatchBuffer {
    static final int LATEST_ROWS = 32;
    static final int KEY_ROWS = 128;
    static final long LONGEST_LATENCY_NANOS = 86_400 * Times.SECOND;

    private static final int LEAST_SLICES = 1 << 9;
    private static final int MOST_SLICES = 1 << 16;

    final EventSample counted = new EventSample();
    /** Sampled apart, so that they show however rare they are. */
    final EventSample leftOut = new EventSample();

    final Tally enteredBySlice;
    final Tally lateBySlice;
    final Tally partlyLateByWindow = new Tally(LEAST_SLICES);
    final RowRing rows;
    final RowRing keyRows;
    /** The followed key, if this buffer is the first to know it. */
    final RowRing key;

    final Histogram latency = newHistogram();
    final long[] registers;

    // The query's state when the buffer was handed over.
    long clock;
    long watermark;
    long greatestTime;
    boolean ended;
    long keys;
    /** Events up to this time may have come before the watch began. */
    long unseenThrough;

    boolean hasSketch;
    long sketchStart;
    long sketchEnd;
    long exactCount;

    WatchBuffer(QueryPlan plan, @Nullable Grid grid, QueryInspector.@Nullable Sketches sketches) {
        long slices = grid == null ? 0 : Math.min(MOST_SLICES / 4, grid.slicesPerWindow);
        int capacity = Math.max(LEAST_SLICES, Integer.highestOneBit(4 * (int) slices));
        enteredBySlice = new Tally(capacity);
        lateBySlice = new Tally(capacity);
        rows = new RowRing(plan.outputs(), LATEST_ROWS);
        keyRows = new RowRing(plan.outputs(), KEY_ROWS);
        key = new RowRing(plan.keys(), 1);
        registers = new long
                [sketches == null ? 0 : new Registers((int) sketches.node().parameter()).words()];
    }

    static Histogram newHistogram() {
        return new Histogram(LONGEST_LATENCY_NANOS, 2);
    }
}
