package dev.weir.internal.operator.window;

import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.MadeRows;
import dev.weir.internal.operator.Subjects;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.SoughtKey;
import dev.weir.internal.value.Vector;
import java.util.Arrays;

/** A copy of one key's current window: its bounds, keys and aggregates. It keeps nothing of the windows that it reads. */
public final class CurrentWindow {
    /** It has one lane, and its columns are the inputs of a {@link RowLayout}. */
    public final Batch batch;

    final Vector[] keyColumns;

    private final QueryPlan plan;
    private final int firstAggregate;
    private final int[] aggregateOfColumn;
    private final boolean[] isPrevious;

    public CurrentWindow(QueryPlan plan, RowLayout layout) {
        this.plan = plan;
        Vector[] columns = layout.newColumns(1);
        batch = new Batch(
                columns,
                columns[RowLayout.WINDOW_START].values,
                columns[RowLayout.WINDOW_END].values,
                new MadeRows(""));
        batch.fill(1);
        firstAggregate = layout.firstAggregate;
        keyColumns = Arrays.copyOfRange(columns, RowLayout.FIRST_KEY, firstAggregate);
        aggregateOfColumn = layout.aggregateOfColumn;
        isPrevious = layout.isPrevious;
    }

    /** Between records only. Returns false if the key has no events in its current window. */
    public boolean read(WindowOperator from, SoughtKey key) {
        for (Vector column : batch.columns) {
            column.reset();
        }
        try {
            return from.windows.showCurrent(key, from.rows.batch.watermarks.last(), this);
        } catch (UserCodeFailure e) {
            throw e.lane == UserCodeFailure.NO_LANE ? e : e.on(name(0));
        }
    }

    /** Takes the window, once its key is in {@link #keyColumns}. The previous state may be {@link Slab#NONE}. */
    void show(AggregateCells cells, long start, long end, int state, int previous) {
        batch.windowStarts[0] = start;
        batch.windowEnds[0] = end;
        for (int column = firstAggregate; column < aggregateOfColumn.length; column++) {
            if (isPrevious[column] && previous == Slab.NONE) {
                batch.columns[column].setNull(0);
            } else {
                cells.finish(
                        aggregateOfColumn[column], isPrevious[column] ? previous : state, batch.columns[column], 0);
            }
        }
    }

    /** Names the row for an error message. */
    public String name(int lane) {
        return Subjects.row(plan, keyColumns, batch, lane);
    }
}
