package dev.weir.internal.operator.window;

import static dev.weir.internal.operator.window.Closings.NO_WINDOW;
import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.KeyQueue;
import dev.weir.internal.state.SoughtKey;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Grid;
import dev.weir.internal.value.Times;
import java.time.ZoneOffset;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tumbling and sliding windows: a cell for each key and slice that has events. A key waits in a queue for its next
 * window with events, so empty time costs nothing. A query without a window has one slice that spans all time.
 */
final class GridWindows extends TimelineWindows {
    private static final long ALL_WINDOWS = NO_WINDOW - 1;
    /** The first window of this ends at plus infinity. */
    private static final Window.Grid ENDLESS = new Window.Grid(Long.MAX_VALUE, Long.MAX_VALUE, 0);

    private final Grid grid;
    private final boolean timeless;
    private final boolean alwaysOneRow;
    private final SliceMerger merger;
    private final @Nullable PreviousWindows previous;
    private final Closings closings;
    private final KeyQueue drops;
    private final long[] slices;
    private final int[] lanes;
    private final int empty;

    // Scratch states for showCurrent, which must not change any window.
    private final int peeked;
    private final int peekedBefore;

    /** The last slice that has had an event. A restore forgets it only if the watermark has passed it. */
    private long newestSlice = Long.MIN_VALUE;

    private long closedThrough = Long.MIN_VALUE;
    private long droppedThrough = Long.MIN_VALUE;
    /** The first slice that is in no closed window, and its start. */
    private long firstOpenSlice = Long.MIN_VALUE;

    private long firstOpenTime = Times.MINUS_INFINITY;

    private boolean oneSlice = true;
    private long boundedWindow = NO_WINDOW;
    private long windowStart = Times.MINUS_INFINITY;
    private long windowEnd = Times.PLUS_INFINITY;

    GridWindows(Parts parts) {
        super(parts);
        timeless = !parts.plan().windowed();
        alwaysOneRow = timeless && parts.plan().keys().isEmpty();
        grid = timeless
                ? ENDLESS.in(ZoneOffset.UTC)
                : ((Window.Grid) parts.plan().window()).in(parts.plan().zone());
        previous = PreviousWindows.areNeeded(parts.plan())
                ? new PreviousWindows(parts.plan(), grid, keys, cells, own)
                : null;
        merger = new SliceMerger(grid.slicesPerWindow, keys, cells, timelines, own);
        closings = new Closings(keys, parts.budget());
        drops = new KeyQueue(keys, parts.budget());
        slices = new long[times.length];
        lanes = new int[times.length];
        empty = cells.slab.allocate() + own;
        peeked = cells.slab.allocate() + own;
        peekedBefore = cells.slab.allocate() + own;
    }

    @Override
    void prepare(Batch batch) {
        super.prepare(batch);
        if (!timeless) {
            oneSlice = grid.slicesAt(times, batch.lanes, batch.count, batch.times, slices);
        }
    }

    /**
     * An event that is in no closed window is in no partial merge either, so it only has to enter its own cell. A
     * trigger merges open windows too, so a query with one never takes this fast path.
     */
    @Override
    int addPunctual(Batch batch, int from) {
        int end = hasTrigger() ? from : endOfPunctual(batch, from, firstOpenTime);
        int count = end - from;
        if (count > 0) {
            int[] some = batch.lanesFrom(from, end, lanes);
            if (!(oneSlice && timelines.findLast(keysByPlace, from, slices[some[0]], count, found))
                    && !timelines.findRecent(keysByPlace, from, some, slices, count, found)) {
                findOrMakeTheRest(from, some, count);
            }
            cells.addAll(found, own, some, count);
        }
        return end;
    }

    private void findOrMakeTheRest(int from, int[] some, int count) {
        for (int i = 0; i < count; i++) {
            if (found[i] == NONE) {
                found[i] = cellAt(keysByPlace[from + i], slices[some[i]]);
            }
        }
    }

    @Override
    Entry add(int place, int lane, long watermark) {
        int key = keysByPlace[place];
        long slice = slices[lane];
        if (slice < firstOpenSlice) {
            return addBehindWatermark(lane, key, slice);
        }
        enter(lane, key, slice);
        return Entry.WHOLE;
    }

    @Override
    long takenUntil(long time) {
        return Times.plus(grid.end(grid.lastWindow(grid.sliceAt(time))), latenessNanos - 1);
    }

    private Entry addBehindWatermark(int lane, int key, long slice) {
        long first = grid.firstWindow(slice);
        long last = grid.lastWindow(slice);
        if (last <= droppedThrough) {
            return Entry.LATE;
        }
        enter(lane, key, slice);
        if (closedThrough > droppedThrough) {
            cells.settle();
            give(key, Math.max(first, droppedThrough + 1), Math.min(last, closedThrough), Change.REVISED);
        }
        return first <= droppedThrough ? Entry.PARTLY_LATE : Entry.WHOLE;
    }

    private void enter(int lane, int key, long slice) {
        cells.add(cellAt(key, slice) + own, lane);
        merger.patch(key, slice, lane);
        touch(key, slice);
    }

    private int cellAt(int key, long slice) {
        int cell = timelines.floor(key, slice);
        return cell != NONE && timelines.position(cell) == slice ? cell : newCell(key, cell, slice);
    }

    private int newCell(int key, int before, long slice) {
        long last = grid.lastWindow(slice);
        if (last > closedThrough) {
            closings.await(key, Math.max(grid.firstWindow(slice), closedThrough + 1));
        }
        if (latenessNanos > 0) {
            drops.add(last, key);
        }
        newestSlice = Math.max(newestSlice, slice);
        return timelines.insert(key, before, slice);
    }

    @Override
    long startOf(int cell) {
        return timeless ? Times.MINUS_INFINITY : grid.sliceStart(timelines.position(cell));
    }

    @Override
    long endOf(int cell) {
        return timeless ? Times.PLUS_INFINITY : grid.sliceStart(timelines.position(cell) + 1);
    }

    @Override
    void advance(long watermark) {
        if (timeless) {
            dueAt = Times.PLUS_INFINITY;
            return;
        }
        closedThrough = grid.lastEndedBy(watermark);
        droppedThrough = grid.lastEndedBy(Times.minus(watermark, latenessNanos));
        firstOpenSlice = grid.endSlice(closedThrough);
        firstOpenTime = grid.end(closedThrough);
        dueAt = Math.min(grid.end(closedThrough + 1), Times.plus(grid.end(droppedThrough + 1), latenessNanos));
        closeAndDrop();
    }

    @Override
    void end(long greatestTime) {
        if (keys.size() == 0) {
            giveEmptyTotal(Change.CLOSED);
        }
        if (previous != null) {
            previous.stopAfter(grid.lastWindow(grid.sliceAt(greatestTime)));
        }
        closedThrough = ALL_WINDOWS;
        droppedThrough = ALL_WINDOWS;
        closeAndDrop();
    }

    private void closeAndDrop() {
        cells.settle();
        for (int count = closings.queue.take(closedThrough, due);
                count > 0;
                count = closings.queue.take(closedThrough, due)) {
            warm(count);
            for (int i = 0; i < count; i++) {
                if (closings.claim(due[i])) {
                    close(due[i], closings.queue.current());
                }
                keys.release(due[i]);
            }
        }
        for (int count = drops.take(droppedThrough, due); count > 0; count = drops.take(droppedThrough, due)) {
            for (int i = 0; i < count; i++) {
                dropThrough(due[i], drops.current());
                rows.forget(due[i], drops.current());
                keys.release(due[i]);
            }
        }
    }

    private void warm(int count) {
        keys.warm(due, count);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += cells.slab.touch(timelines.first(due[i]));
        }
        warmed = sum;
    }

    private void close(int key, long window) {
        int first = timelines.ceiling(key, grid.firstSlice(window));
        if (first != NONE && timelines.position(first) < grid.endSlice(window)) {
            int state = merger.merge(key, first, grid.firstSlice(window));
            giveRow(Change.CLOSED, key, window, state);
            if (previous != null) {
                previous.remember(key, window, state);
            }
        } else if (previous != null && previous.fills(key, window)) {
            giveRow(Change.CLOSED, key, window, empty);
        }
        if (latenessNanos == 0) {
            dropThrough(key, window);
        }
        closings.await(
                key,
                previous != null && previous.lastsInto(key, window + 1)
                        ? window + 1
                        : firstWithEvents(key, window + 1));
    }

    /** The key's first window from this one on that has events, or {@link Closings#NO_WINDOW}. */
    private long firstWithEvents(int key, long window) {
        int cell = timelines.ceiling(key, grid.firstSlice(window));
        return cell == NONE ? NO_WINDOW : Math.max(window, grid.firstWindow(timelines.position(cell)));
    }

    private void dropThrough(int key, long window) {
        long kept = grid.firstSlice(window + 1);
        int cell = timelines.first(key);
        for (; cell != NONE && timelines.position(cell) < kept; cell = timelines.first(key)) {
            timelines.remove(key, cell);
            merger.free(cell);
        }
        if (cell == NONE) {
            merger.forget(key);
        }
    }

    @Override
    void giveOpen(int key, long from, long to, Change change) {
        if (complete && merger.keepsPartialMerges()) {
            // A restore gives all of a key's windows again, and must round them as they were rounded before.
            merger.forget(key);
            from = timelines.position(timelines.first(key));
            to = timelines.position(timelines.last(key));
        }
        give(key, Math.max(grid.firstWindow(from), closedThrough + 1), grid.lastWindow(to), change);
    }

    @Override
    void giveClosed() {
        for (int key = keys.after(NONE); key != NONE && closedThrough > droppedThrough; key = keys.after(key)) {
            give(key, droppedThrough + 1, closedThrough, Change.CLOSED);
        }
    }

    @Override
    void giveEmptyTotal(Change change) {
        if (alwaysOneRow) {
            rows.add(change, NONE, 0, windowStart, windowEnd, empty, NONE);
        }
    }

    private void give(int key, long from, long to, Change change) {
        for (long window = firstWithEvents(key, from); window <= to; window = firstWithEvents(key, window + 1)) {
            long firstSlice = grid.firstSlice(window);
            giveRow(change, key, window, merger.merge(key, timelines.ceiling(key, firstSlice), firstSlice));
        }
    }

    private void giveRow(Change change, int key, long window, int state) {
        if (window != boundedWindow && !timeless) {
            boundedWindow = window;
            windowStart = grid.start(window);
            windowEnd = grid.end(window);
        }
        // A clock change can skip a whole window.
        if (windowStart != windowEnd || state != empty) {
            addRow(change, key, window, windowStart, windowEnd, state, previous == null ? NONE : previous.state(key));
            // The state may be a scratch one, which the next window is merged into.
            rows.finish();
        }
    }

    @Override
    boolean showCurrent(SoughtKey sought, long watermark, CurrentWindow into) {
        int key = keys.seek(sought);
        if (key == NONE || timelines.last(key) == NONE) {
            return false;
        }
        if (timeless) {
            keys.load(key, into.keyColumns, 0);
            into.show(cells, Times.MINUS_INFINITY, Times.PLUS_INFINITY, timelines.last(key) + own, NONE);
            return true;
        }
        long window = grid.firstWindow(Math.max(newestSlice, grid.sliceAt(watermark)));
        if (timelines.position(timelines.last(key)) < grid.firstSlice(window)) {
            return false;
        }
        keys.load(key, into.keyColumns, 0);
        into.show(
                cells,
                grid.start(window),
                grid.end(window),
                merger.peek(key, grid.firstSlice(window), peeked),
                previous == null ? NONE : peekBefore(key, window, previous));
        return true;
    }

    /** The state that {@code previous} would show in an open window. That earlier window may still be open too. */
    private int peekBefore(int key, long window, PreviousWindows remembered) {
        int later = timelines.walkToCeiling(key, grid.endSlice(window - 1));
        int cell = later == NONE ? timelines.last(key) : timelines.previous(later);
        long earlier = cell == NONE ? closedThrough : Math.min(window - 1, grid.lastWindow(timelines.position(cell)));
        if (earlier <= closedThrough) {
            return remembered.stateIn(key, window);
        }
        return remembered.reaches(window, earlier) ? merger.peek(key, grid.firstSlice(earlier), peekedBefore) : NONE;
    }

    @Override
    public void sizeFor(int count) {
        // A key's last window with events takes a cell of its own.
        cells.slab.sizeFor(previous == null ? count : 2L * count);
        super.sizeFor(count);
        closings.queue.sizeFor(count);
        if (latenessNanos > 0) {
            drops.sizeFor(count);
        }
    }

    @Override
    public String layout() {
        return "slices";
    }

    @Override
    public void write(StateWriter out) {
        keys.write(out);
        IntConsumer cell = record -> merger.writeCell(record, out);
        for (int key = keys.after(NONE); key != NONE; key = keys.after(key)) {
            closings.write(key, out);
            timelines.write(key, out, cell);
            merger.writeKey(key, out);
            if (previous != null) {
                previous.write(key, out);
            }
        }
        closings.queue.write(out);
        drops.write(out);
    }

    @Override
    public void read(StateReader in) {
        keys.read(in);
        IntConsumer cell = record -> {
            newestSlice = Math.max(newestSlice, timelines.position(record));
            merger.readCell(record, in);
        };
        for (int key = keys.after(NONE); key != NONE; key = keys.after(key)) {
            closings.read(key, in);
            timelines.read(key, in, cell);
            merger.readKey(key, in);
            if (previous != null) {
                previous.read(key, in);
            }
        }
        closings.queue.read(in);
        drops.read(in);
    }
}
