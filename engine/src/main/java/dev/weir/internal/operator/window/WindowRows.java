package dev.weir.internal.operator.window;

import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.operator.Origin;
import dev.weir.internal.operator.Subjects;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.PaneTable;
import dev.weir.internal.state.Slab;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns windows into a batch of rows: their bounds, keys and aggregates. Windows are noted one by one, and their aggregates
 * computed a column at a time by {@link #finish}, which must come before a noted state changes.
 */
public final class WindowRows {
    /** Hears of windows whose earlier rows no longer stand. A window's id orders it among its key's windows. */
    public interface Revisions {
        /** The window no longer exists with the bounds that it had. */
        void retract(int key, long id);

        /** The key's windows up to this one can no longer change. */
        void forget(int key, long id);
    }

    static final int CAPACITY = PaneTable.LARGEST_PAGE;

    /** Its columns are the inputs of a {@link RowLayout}. */
    public final Batch batch;
    /** Each lane's key and window, for an operator that revises rows. */
    public final int[] keys = new int[CAPACITY];

    public final long[] ids = new long[CAPACITY];

    final Vector[] keyColumns;

    private final QueryPlan plan;
    private final AggregateCells cells;
    private final Counters counters;
    private final Consumer<Batch> consumer;
    private final int firstAggregate;
    private final int[] aggregateOfColumn;
    private final boolean[] isPrevious;
    private final int[] states = new int[CAPACITY];
    private final int[] previousStates = new int[CAPACITY];
    private @Nullable Revisions revisions;
    private int noted;
    private int finished;

    WindowRows(
            QueryPlan plan,
            RowLayout layout,
            AggregateCells cells,
            Counters counters,
            Origin origin,
            Consumer<Batch> consumer) {
        this.plan = plan;
        this.cells = cells;
        this.counters = counters;
        this.consumer = consumer;
        Vector[] columns = layout.newColumns(CAPACITY);
        batch = new Batch(
                columns, columns[RowLayout.WINDOW_START].values, columns[RowLayout.WINDOW_END].values, origin);
        firstAggregate = layout.firstAggregate;
        keyColumns = Arrays.copyOfRange(columns, RowLayout.FIRST_KEY, firstAggregate);
        aggregateOfColumn = layout.aggregateOfColumn;
        isPrevious = layout.isPrevious;
        clear();
    }

    public void tellOfRevisions(Revisions listener) {
        revisions = listener;
    }

    /** Names a lane's row for an error message. */
    public String name(int lane) {
        return Subjects.row(plan, keyColumns, batch, lane);
    }

    /**
     * Notes a window, and returns the lane of {@link #keyColumns} into which the caller loads its key.
     *
     * @param previous the state of the key's last window with events, or {@link Slab#NONE}
     */
    int add(Change change, int key, long id, long start, long end, int state, int previous) {
        if (noted == CAPACITY || change != batch.change) {
            flush();
            batch.change = change;
        }
        int lane = noted++;
        keys[lane] = key;
        ids[lane] = id;
        batch.windowStarts[lane] = start;
        batch.windowEnds[lane] = end;
        states[lane] = state;
        previousStates[lane] = previous;
        return lane;
    }

    /** Notes many keys of one closed window, whose states lie evenly spaced, and returns the lane of the first. */
    int addClosed(long start, long end, int firstState, int spacing, int count) {
        if (noted + count > CAPACITY || batch.change != Change.CLOSED) {
            flush();
            batch.change = Change.CLOSED;
        }
        int first = noted;
        noted += count;
        Arrays.fill(batch.windowStarts, first, noted, start);
        Arrays.fill(batch.windowEnds, first, noted, end);
        for (int i = 0; i < count; i++) {
            states[first + i] = firstState + i * spacing;
        }
        return first;
    }

    void finish() {
        try {
            for (int column = firstAggregate; finished < noted && column < aggregateOfColumn.length; column++) {
                if (isPrevious[column]) {
                    finishPrevious(column);
                } else {
                    cells.finishAll(aggregateOfColumn[column], states, finished, noted, batch.columns[column]);
                }
            }
        } catch (UserCodeFailure e) {
            throw e.on(name(e.lane));
        }
        finished = noted;
    }

    private void finishPrevious(int column) {
        for (int lane = finished; lane < noted; lane++) {
            if (previousStates[lane] == Slab.NONE) {
                batch.columns[column].setNull(lane);
            } else {
                cells.finish(aggregateOfColumn[column], previousStates[lane], batch.columns[column], lane);
            }
        }
    }

    /** Passes on the rows that wait. */
    void flush() {
        if (noted > 0) {
            finish();
            counters.windowsClosed += batch.change == Change.CLOSED ? noted : 0;
            consumer.accept(batch.fill(noted));
            clear();
        }
    }

    private void clear() {
        noted = 0;
        finished = 0;
        for (Vector column : batch.columns) {
            column.reset();
        }
    }

    /** See {@link Revisions#retract}. */
    void retract(int key, long id) {
        if (revisions != null) {
            flush();
            revisions.retract(key, id);
        }
    }

    /** See {@link Revisions#forget}. */
    void forget(int key, long id) {
        if (revisions != null) {
            flush();
            revisions.forget(key, id);
        }
    }
}
