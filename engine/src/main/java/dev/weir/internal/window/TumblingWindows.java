package dev.weir.internal.window;

import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.KeyQueue;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Range;
import dev.weir.internal.value.Times;

/**
 * Tumbling windows that each give one row and are then forgotten. No window of a key ever meets another, so each is a key
 * of its own, tagged with its number, and that key's record is also its cell: an event finds its state in one lookup.
 */
final class TumblingWindows extends Windows {
    private final Grid grid;
    private final KeyQueue closings;
    private final long[] windowsByLane;

    private long closedThrough = Long.MIN_VALUE;
    private long firstOpenTime = Times.MINUS_INFINITY;

    TumblingWindows(Parts parts) {
        super(parts);
        grid = new Grid((Window.Grid) parts.plan().window(), parts.plan().zone());
        closings = new KeyQueue(keys, parts.budget());
        windowsByLane = new long[times.length];
        keys.tagWith(windowsByLane);
        own = cells.addState();
    }

    static boolean suit(QueryPlan plan) {
        return plan.window() instanceof Window.Grid grid
                && grid.sizeNanos() == grid.slideNanos()
                && plan.mode() == QueryPlan.OutputMode.APPEND
                && plan.triggerNanos() == QueryPlan.OFF
                && plan.latenessNanos() == 0
                && !Bars.areNeeded(plan);
    }

    @Override
    public void prepare(int[] lanes, int count, Range span, int[] keysByLane) {
        grid.slicesAt(times, lanes, count, span, windowsByLane);
        keys.resolve(lanes, count, keysByLane);
    }

    @Override
    public boolean addAll(int count, int[] keysByLane, long earliest) {
        if (earliest < firstOpenTime) {
            return false;
        }
        for (int i = 0, fresh = keys.freshCount(); i < fresh; i++) {
            open(keys.fresh(i));
        }
        cells.addAll(keysByLane, own, count);
        return true;
    }

    @Override
    public Entry add(int lane, int key, long watermark) {
        if (windowsByLane[lane] <= closedThrough) {
            return Entry.LATE;
        }
        if (!keys.isHeld(key)) {
            open(key);
        }
        cells.add(key + own, lane);
        return Entry.WHOLE;
    }

    private void open(int key) {
        closings.add(keys.tag(key), key);
    }

    @Override
    public long takenUntil(long time) {
        return Times.minus(grid.end(grid.sliceAt(time)), 1);
    }

    @Override
    public void advance(long watermark) {
        closedThrough = grid.lastEndedBy(watermark);
        firstOpenTime = grid.end(closedThrough);
        dueAt = grid.end(closedThrough + 1);
        closeThrough(closedThrough);
    }

    @Override
    public void end(long greatestTime) {
        closeThrough(Long.MAX_VALUE);
    }

    private void closeThrough(long limit) {
        cells.settle();
        for (int count = closings.take(limit, due); count > 0; count = closings.take(limit, due)) {
            keys.warm(due, count);
            close(closings.current(), count);
        }
    }

    private void close(long window, int count) {
        long start = grid.start(window);
        long end = grid.end(window);
        for (int i = 0; i < count; i++) {
            int key = due[i];
            results.row(Change.CLOSED, key, window, start, end, key + own, NONE);
            cells.release(key + own);
            keys.release(key);
        }
    }

    @Override
    public long[] slices() {
        return windowsByLane;
    }

    @Override
    public int openCell(int key) {
        return key;
    }

    @Override
    public long startOf(int cell) {
        return grid.start(keys.tag(cell));
    }

    @Override
    public long endOf(int cell) {
        return grid.end(keys.tag(cell));
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(keys.size());
        closings.forEach((window, key) -> {
            keys.writeKey(key, out);
            cells.write(key + own, out);
        });
    }

    @Override
    public void read(StateReader in) {
        int size = in.readInt();
        keys.reserve(size);
        for (int left = size; left > 0; left--) {
            int key = keys.readKey(in);
            cells.read(key + own, in);
            open(key);
        }
    }
}
