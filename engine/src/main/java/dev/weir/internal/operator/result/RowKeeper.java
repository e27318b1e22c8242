package dev.weir.internal.operator.result;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.window.WindowRows;
import dev.weir.internal.state.Slab;

/** An operator that keeps the row last computed for each window. It reads rows whose lanes are those of some {@link WindowRows}. */
public abstract sealed class RowKeeper extends Operator implements WindowRows.Revisions
        permits Changelog, CompleteTable {
    final Outlet outlet;

    private final WindowRows rows;

    RowKeeper(WindowRows rows, Outlet outlet) {
        this.rows = rows;
        this.outlet = outlet;
        feed(outlet);
    }

    /** A row that is not selected has failed HAVING, which withdraws the one before it. */
    @Override
    public final void push(Batch batch) {
        int place = 0;
        for (int lane = 0; lane < batch.size; lane++) {
            int key = rows.keys[lane];
            see(key);
            if (place < batch.count && batch.lanes[place] == lane) {
                put(batch.change, key, rows.ids[lane], batch.windowStarts[lane], batch.windowEnds[lane], lane);
                place++;
            } else if (key != Slab.NONE) {
                retract(key, rows.ids[lane]);
            }
        }
    }

    /** Makes room for this many rows. */
    public abstract void sizeFor(int count);

    /** Hears of each row's key, even if HAVING leaves the row out. */
    void see(int key) {}

    /** Takes a window's row. The total of an empty input has {@link Slab#NONE} as its key. */
    abstract void put(Change change, int key, long id, long windowStart, long windowEnd, int lane);
}
