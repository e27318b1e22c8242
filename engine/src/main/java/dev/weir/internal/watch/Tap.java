package dev.weir.internal.watch;

import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.graph.QueryInspector;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Observer;
import dev.weir.internal.operator.Verdict;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.Grid;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The query's side of one watch: fills a buffer, and swaps it for an empty one when the watcher offers that. */
public final class Tap implements Observer {
    final QueryPlan plan;
    volatile Watermarks watermarks;
    QueryInspector inspector;

    /** Set by the watcher, taken by the query's thread. */
    volatile @Nullable WatchBuffer empty;
    /** Set by the query's thread, taken by the watcher. */
    volatile @Nullable WatchBuffer full;

    private final LongSupplier clock;
    private final @Nullable Grid grid;
    private final FollowedKey key;
    private final KeyCensus census;
    /** For each lane, the number of the last batch in which it did not wholly count. */
    private final long[] leftOutIn;

    private final long[] slices;

    private QueryGraph graph;
    private WatchBuffer buffer;
    private boolean attached;
    private long batch = 1;
    private long seenEvents;
    private long unseenThrough;

    /** Called on the watcher's thread, so that the query's thread allocates nothing. */
    public Tap(QueryGraph graph, QueryPlan plan, LongSupplier clock, Vector @Nullable [] key) {
        this.graph = graph;
        this.plan = plan;
        this.clock = clock;
        watermarks = graph.watermarks();
        inspector = new QueryInspector(graph);
        grid = gridOf(plan);
        census = new KeyCensus(plan, inspector);
        leftOutIn = new long[inspector.record.capacity];
        slices = new long[inspector.record.capacity];
        buffer = new WatchBuffer(plan, grid, inspector.sketches);
        this.key = new FollowedKey(plan, key, inspector.sketches, buffer);
    }

    /** A new grid for counting events by window, or null. Each thread needs its own. */
    static @Nullable Grid gridOf(QueryPlan plan) {
        // After a view or a join it sees no single events, so it has none to count.
        return plan.isSingleStep() && plan.aggregated() && plan.window() instanceof Window.Grid window
                ? window.in(plan.zone())
                : null;
    }

    /** The time around which windows matter: the watermark, or where that closes nothing, the newest event. */
    static long present(QueryPlan plan, long watermark, long greatestTime) {
        return watermark == Times.MINUS_INFINITY || plan.mode() == QueryPlan.OutputMode.COMPLETE
                ? greatestTime
                : watermark;
    }

    /** Between records only. Attaches on the first call, and swaps buffers if the watcher has offered an empty one. */
    void serve(QueryGraph live) {
        if (!live.equals(graph)) {
            graph = live;
            watermarks = live.watermarks();
            inspector = new QueryInspector(live);
            key.searchIn(inspector.sketches);
            census.countIn(inspector);
        }
        if (!attached) {
            attached = true;
            seenEvents = graph.counters().events;
            unseenThrough = watermarks.greatestTime();
        }
        WatchBuffer next = empty;
        if (next != null) {
            empty = null;
            WatchBuffer done = seal();
            buffer = next;
            full = done;
        }
    }

    /** Adds the state of the moment to the buffer being filled. */
    WatchBuffer seal() {
        buffer.clock = clock.getAsLong();
        buffer.watermark = watermarks.watermark();
        buffer.greatestTime = watermarks.greatestTime();
        buffer.ended = watermarks.hasEnded();
        buffer.keys = census.count();
        buffer.unseenThrough = attached ? unseenThrough : buffer.greatestTime;
        if (inspector.sketches != null) {
            key.copySketch(inspector.sketches, buffer);
        }
        return buffer;
    }

    void afterRecord(long offeredAt) {
        long events = graph.counters().events - seenEvents;
        if (events == 0) {
            return;
        }
        seenEvents += events;
        long latency = offeredAt == Taps.UNTIMED
                ? Times.minus(clock.getAsLong(), inspector.record.stamp)
                : System.nanoTime() - offeredAt;
        buffer.latency.recordValueWithCount(Math.max(0, Math.min(WatchBuffer.LONGEST_LATENCY_NANOS, latency)), events);
        Batch taken = inspector.taken;
        if (grid != null && taken.count > 0) {
            if (grid.slicesAt(inspector.times.values, taken.lanes, taken.count, taken.times, slices)) {
                buffer.enteredBySlice.add(slices[0], taken.count, presentSlice(grid));
            } else {
                SliceCounter.count(slices, taken.lanes, taken.count, buffer.enteredBySlice, presentSlice(grid));
            }
        }
        sampleCounted(buffer.counted);
        batch++;
    }

    private long presentSlice(Grid of) {
        return of.sliceAt(present(plan, watermarks.watermark(), watermarks.greatestTime()));
    }

    private void sampleCounted(EventSample sample) {
        long next = sample.skip;
        for (; next < inspector.taken.count; next += sample.skip + 1) {
            int lane = inspector.taken.lanes[(int) next];
            sample.skip = 0;
            if (leftOutIn[lane] != batch) {
                add(lane, Fate.COUNTED, watermarks.watermark(), sample);
            }
        }
        sample.skip = next - inspector.taken.count;
    }

    private void add(int lane, Fate fate, long watermark, EventSample sample) {
        if (inspector.times.isPresent(lane)) {
            sample.add(inspector.times.values[lane], inspector.record.stamp, watermark, fate);
        }
    }

    private void leaveOut(int lane, Fate fate) {
        leftOutIn[lane] = batch;
        if (buffer.leftOut.skip > 0) {
            buffer.leftOut.skip--;
        } else {
            add(lane, fate, inspector.taken.watermarks.before(lane), buffer.leftOut);
        }
    }

    @Override
    public void onRow(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        buffer.rows.add(number, change, windowStart, windowEnd, columns, lane);
        if (key.matches(columns, lane, buffer)) {
            if (plan.windowed()) {
                buffer.keyRows.dropLastIfStartsAt(windowStart);
            }
            buffer.keyRows.add(number, change, windowStart, windowEnd, columns, lane);
        }
    }

    @Override
    public void onReject(int lane, Verdict reason) {
        leaveOut(lane, reason == Verdict.LATE ? Fate.LATE : Fate.REJECTED);
        if (grid != null && reason == Verdict.LATE) {
            long present = presentSlice(grid);
            buffer.enteredBySlice.add(grid.sliceAt(inspector.times.values[lane]), -1, present);
            buffer.lateBySlice.add(grid.sliceAt(inspector.times.values[lane]), 1, present);
        }
    }

    @Override
    public void onPartlyLate(int lane, long watermark) {
        leaveOut(lane, Fate.PARTLY_LATE);
        if (grid != null) {
            long last = grid.lastEndedBy(Times.minus(watermark, plan.latenessNanos()));
            long first = Math.max(
                    grid.firstWindow(grid.sliceAt(inspector.times.values[lane])), last - WindowCounts.CLOSED_SHOWN);
            for (long window = first; window <= last; window++) {
                buffer.partlyLateByWindow.add(window, 1, last);
            }
        }
    }

    @Override
    public void onDuplicate(int lane) {
        leaveOut(lane, Fate.DUPLICATE);
        if (grid != null) {
            buffer.enteredBySlice.add(grid.sliceAt(inspector.times.values[lane]), -1, presentSlice(grid));
        }
    }
}
