package dev.weir.internal.watch;

import dev.weir.internal.graph.QueryInspector;
import dev.weir.internal.operator.Change;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.sketch.Registers;
import dev.weir.internal.value.Grid;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** What a watcher has gathered from its buffers. Each thing in it is bounded. On the watcher's thread. */
public final class History {
    /** One sampled event. */
    public record Event(long time, long stamp, long watermark, Fate fate) {}

    /** The packed registers of one sketch, which no longer change. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Sketch(long start, long end, Registers shape, long[] registers, OptionalLong exact) {}

    private static final int MOST_EVENTS = 2048;
    private static final long LATENCY_SPAN_NANOS = 10 * Times.SECOND;

    public final Deque<Event> events = new ArrayDeque<>();
    /** How many events were ever sampled. */
    public long eventsSampled;

    public final Deque<KeptRow> rows = new ArrayDeque<>();
    /** By the window's start, or without a window by number. */
    public final NavigableMap<Long, KeptRow> keyRows = new TreeMap<>();

    public @Nullable List<Vector> key;
    public List<WindowCounts.Count> windows = List.of();
    public @Nullable Sketch sketch;
    public long latencyCount;
    public double latencySeconds;
    public OptionalLong keys = OptionalLong.empty();
    public long clock;
    public long watermark = Times.MINUS_INFINITY;

    private final QueryPlan plan;
    private final @Nullable Registers shape;
    private final boolean hasExactCount;
    private final @Nullable WindowCounts counts;
    private Histogram olderLatency = WatchBuffer.newHistogram();
    private Histogram newerLatency = WatchBuffer.newHistogram();
    private long latencySince = Times.MINUS_INFINITY;

    History(QueryPlan plan, QueryInspector.@Nullable Sketches sketches) {
        this.plan = plan;
        shape = sketches == null ? null : new Registers((int) sketches.node().parameter());
        hasExactCount = sketches != null && sketches.exact() != QueryInspector.ABSENT;
        Grid grid = Tap.gridOf(plan);
        counts = grid == null ? null : new WindowCounts(plan, grid);
    }

    /** Leaves the buffer empty. */
    void absorb(WatchBuffer buffer) {
        clock = buffer.clock;
        keys = buffer.keys == KeyCensus.UNKNOWN ? OptionalLong.empty() : OptionalLong.of(buffer.keys);
        watermark = buffer.watermark;
        windows = counts == null ? List.of() : counts.absorb(buffer);
        buffer.key.drain().forEach(found -> key = found.columns());
        absorbEvents(buffer);
        absorbRows(buffer);
        absorbLatency(buffer.latency);
        sketch = shape == null || !buffer.hasSketch
                ? null
                : new Sketch(
                        buffer.sketchStart,
                        buffer.sketchEnd,
                        shape,
                        buffer.registers.clone(),
                        hasExactCount ? OptionalLong.of(buffer.exactCount) : OptionalLong.empty());
    }

    private void absorbEvents(WatchBuffer buffer) {
        List<Event> fresh = new ArrayList<>();
        for (EventSample sample : List.of(buffer.counted, buffer.leftOut)) {
            for (int i = 0; i < sample.size; i++) {
                fresh.add(new Event(sample.times[i], sample.stamps[i], sample.watermarks[i], sample.fates[i]));
            }
            sample.clear();
        }
        fresh.sort(Comparator.comparingLong(Event::stamp));
        eventsSampled += fresh.size();
        events.addAll(fresh);
        keepLast(MOST_EVENTS, events);
    }

    private void absorbRows(WatchBuffer buffer) {
        rows.addAll(buffer.rows.drain());
        keepLast(WatchBuffer.LATEST_ROWS, rows);
        for (KeptRow row : buffer.keyRows.drain()) {
            long place = plan.windowed() ? row.windowStart() : row.number();
            if (row.change() == Change.DELETED) {
                keyRows.remove(place);
            } else {
                keyRows.put(place, row);
            }
        }
        while (keyRows.size() > WatchBuffer.KEY_ROWS) {
            keyRows.pollFirstEntry();
        }
    }

    private static void keepLast(int count, Deque<?> items) {
        while (items.size() > count) {
            items.removeFirst();
        }
    }

    private void absorbLatency(Histogram fresh) {
        long age = Times.minus(clock, latencySince);
        if (age < 0 || age >= LATENCY_SPAN_NANOS) {
            Histogram stale = olderLatency;
            olderLatency = newerLatency;
            newerLatency = stale;
            newerLatency.reset();
            if (age >= 2 * LATENCY_SPAN_NANOS) {
                olderLatency.reset();
            }
            latencySince = clock;
        }
        newerLatency.add(fresh);
        latencyCount += fresh.getTotalCount();
        latencySeconds += fresh.getTotalCount() * fresh.getMean() / Times.SECOND;
        fresh.reset();
    }

    /** A copy, of the last 10 to 20 seconds. */
    public Histogram latency() {
        Histogram both = newerLatency.copy();
        both.add(olderLatency);
        return both;
    }
}
