package dev.weir.internal.operator.window;

import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.KeyQueue;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.PaneTable;
import dev.weir.internal.state.SoughtKey;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Grid;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.time.ZoneOffset;

/**
 * Tumbling windows that each give one row and are then forgotten. No window of a key ever meets another, so each open window
 * is a pane of a {@link PaneTable}, where a key's record is also its cell: an event finds its state in one lookup.
 */
final class TumblingWindows extends Windows {
    private static final int[] FIRST_LANE = {0};

    private final Grid grid;

    /** False for groups of one time each, which are windows of a nanosecond that show no bounds. */
    private final boolean bounded;

    /** For such groups, the place of that time among the keys. */
    private final int timeKey;
    /** The open windows, by number. Each is held by its entry in {@link #closings}. */
    private final KeyTable panes;

    private final KeyQueue closings;
    private final PaneTable table;
    /** The word of a pane that holds its window's number. */
    private final int number;

    private final Vector windowsByLane;
    private final int[] lanes;
    private final int[] paneOf;
    private final int[] records;
    private boolean oneWindow;
    private long firstOpenTime = Times.MINUS_INFINITY;

    /** The last window that has had an event. A restore forgets it only if the watermark has passed it. */
    private long newestWindow = Long.MIN_VALUE;

    TumblingWindows(Parts parts) {
        super(parts);
        int capacity = parts.capacity();
        bounded = parts.plan().windowed();
        timeKey = parts.plan().keys().indexOf(parts.plan().time());
        grid = bounded
                ? ((Window.Grid) parts.plan().window()).in(parts.plan().zone())
                : Grid.of(1, 1, 0, ZoneOffset.UTC);
        windowsByLane = new Vector(Type.INTEGER, capacity);
        windowsByLane.reset();
        panes = new KeyTable(new Vector[] {windowsByLane}, capacity, parts.budget());
        number = panes.records.addWords(1);
        closings = new KeyQueue(panes, parts.budget());
        table = new PaneTable(parts.keys(), panes, capacity, parts.budget());
        cells.placeIn(table.records);
        own = cells.addState();
        lanes = new int[capacity];
        paneOf = new int[capacity];
        records = new int[capacity];
    }

    @Override
    void prepare(Batch batch) {
        oneWindow = grid.slicesAt(times, batch.lanes, batch.count, batch.times, windowsByLane.values);
    }

    @Override
    int addPunctual(Batch batch, int from) {
        int end = endOfPunctual(batch, from, firstOpenTime);
        if (end > from) {
            addAll(batch.lanesFrom(from, end, lanes), end - from);
        }
        return end;
    }

    private void addAll(int[] some, int count) {
        findPanes(some, oneWindow ? 1 : count);
        if (oneWindow) {
            table.resolve(some, count, paneOf[0], records);
        } else {
            table.resolve(some, count, paneOf, records);
        }
        cells.addAll(records, own, some, count);
    }

    private void findPanes(int[] some, int count) {
        int known = panes.size();
        panes.resolve(some, count, paneOf);
        for (int i = 0; panes.size() > known && i < count; i++) {
            int pane = paneOf[i];
            if (!panes.isHeld(pane)) {
                panes.records.words[pane + number] = windowsByLane.values[some[i]];
                closings.add(window(pane), pane);
                table.open(pane);
                newestWindow = Math.max(newestWindow, window(pane));
            }
        }
    }

    /** Only an event that is not punctual comes here, and these windows keep nothing for it. */
    @Override
    Entry add(int place, int lane, long watermark) {
        return Entry.LATE;
    }

    @Override
    long takenUntil(long time) {
        return Times.minus(grid.end(grid.sliceAt(time)), 1);
    }

    @Override
    void advance(long watermark) {
        long closedThrough = grid.lastEndedBy(watermark);
        firstOpenTime = grid.end(closedThrough);
        dueAt = grid.end(closedThrough + 1);
        closeThrough(closedThrough);
    }

    @Override
    void end(long greatestTime) {
        closeThrough(Long.MAX_VALUE);
    }

    private void closeThrough(long limit) {
        while (closings.take(limit, due) > 0) {
            close(due[0]);
        }
        table.sweep();
        panes.sweep();
    }

    private void close(int pane) {
        long start = startOf(pane);
        long end = endOf(pane);
        for (int page = table.firstPage(pane); page != NONE; page = table.nextPage(page)) {
            int lane = rows.addClosed(
                    start, end, table.record(page, 0) + own, table.records.width(), table.used(pane, page));
            table.loadPage(pane, page, rows.keyColumns, lane);
            rows.finish();
            for (int place = cells.canReferToPools() ? table.used(pane, page) - 1 : -1; place >= 0; place--) {
                cells.release(table.record(page, place) + own);
            }
        }
        panes.release(pane);
        table.discard(pane);
    }

    @Override
    boolean showCurrent(SoughtKey sought, long watermark, CurrentWindow into) {
        long window = bounded ? Math.max(newestWindow, grid.sliceAt(watermark)) : sought.columns[timeKey].values[0];
        int pane = panes.seek(window);
        int record = pane == NONE ? NONE : table.seek(pane, sought);
        if (record == NONE) {
            return false;
        }
        table.load(pane, record, into.keyColumns, 0);
        into.show(cells, startOf(pane), endOf(pane), record + own, NONE);
        return true;
    }

    private long startOf(int pane) {
        return bounded ? grid.start(window(pane)) : Times.MINUS_INFINITY;
    }

    private long endOf(int pane) {
        return bounded ? grid.end(window(pane)) : Times.PLUS_INFINITY;
    }

    private long window(int pane) {
        return panes.records.words[pane + number];
    }

    /** Does nothing: a pane is freed as it closes, since its rows hold copies of their keys. */
    @Override
    void sweep() {}

    @Override
    public int keyCount() {
        return table.size();
    }

    @Override
    public void sizeFor(int count) {
        table.sizeFor(count);
        panes.sizeFor(PaneTable.USUAL_PANES);
        closings.sizeFor(PaneTable.USUAL_PANES);
    }

    @Override
    public OpenCells newCursor() {
        return new Cursor();
    }

    @Override
    public String layout() {
        return "panes";
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(table.size());
        closings.forEach((window, pane) -> {
            for (int page = table.firstPage(pane); page != NONE; page = table.nextPage(page)) {
                for (int place = 0, used = table.used(pane, page); place < used; place++) {
                    int record = table.record(page, place);
                    out.writeBoolean(table.isNull(pane, record));
                    out.writeLong(window);
                    table.writeKey(record, out);
                    cells.write(record + own, out);
                }
            }
        });
    }

    @Override
    public void read(StateReader in) {
        int size = in.readInt();
        table.reserve(size);
        for (int left = size; left > 0; left--) {
            boolean isNull = in.readBoolean();
            windowsByLane.values[0] = in.readLong();
            findPanes(FIRST_LANE, 1);
            cells.read(table.readKey(paneOf[0], isNull, in) + own, in);
        }
    }

    /** A page can pass to another pane, so the cursor keeps its pane's window to know when it must start again. */
    private final class Cursor implements OpenCells {
        private int pane = NONE;
        private long window;
        private int page = NONE;
        private int place;

        @Override
        public boolean loadKey(Vector[] into) {
            if (isLost()) {
                return false;
            }
            table.load(pane, table.record(page, place), into, 0);
            return true;
        }

        private boolean isLost() {
            return page == NONE || !panes.isHeld(pane) || window(pane) != window;
        }

        @Override
        public void next() {
            if (!isLost() && ++place < table.used(pane, page)) {
                return;
            }
            place = 0;
            page = isLost() ? NONE : table.nextPage(page);
            if (page == NONE) {
                pane = panes.after(pane);
                page = pane == NONE ? NONE : table.firstPage(pane);
                window = pane == NONE ? 0 : window(pane);
            }
        }

        @Override
        public int state() {
            return table.record(page, place) + own;
        }

        @Override
        public long start() {
            return grid.start(window);
        }

        @Override
        public long end() {
            return grid.end(window);
        }
    }
}
