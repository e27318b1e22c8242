package dev.weir.internal.operator.window;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.Section;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.Timelines;
import dev.weir.internal.value.Vector;
import org.jspecify.annotations.Nullable;

/** Windows that keep each key's cells in the order of time, so that they can merge them, revise them and show them early. */
public abstract sealed class TimelineWindows extends Windows permits GridWindows, SessionWindows {
    /** The operators that revise rows keep their own words in these key records too. */
    public final KeyTable keys;

    final Timelines timelines;
    /** The key of each selected lane of the batch, by its place. */
    final int[] keysByPlace;
    /** Scratch space for the cell of each selected lane. */
    final int[] found;

    final long latenessNanos;
    final boolean complete;

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    long warmed;

    /** The keys that a restored query gives at its next trigger. In complete mode that is all of them. */
    private final @Nullable TouchedKeys touched;
    /** The keys with events since the last trigger. Outside complete mode this is {@link #touched} itself. */
    private final @Nullable TouchedKeys changed;

    TimelineWindows(Parts parts) {
        super(parts);
        keys = new KeyTable(parts.keys(), parts.capacity(), parts.budget());
        found = new int[parts.capacity()];
        keysByPlace = new int[parts.capacity()];
        latenessNanos = parts.plan().latenessNanos();
        timelines = new Timelines(keys, cells.slab, parts.budget());
        own = cells.addState();
        touched = parts.plan().triggerNanos() == QueryPlan.OFF ? null : new TouchedKeys(keys, parts.budget());
        complete = parts.plan().mode() == QueryPlan.OutputMode.COMPLETE;
        changed = complete ? new TouchedKeys(keys, parts.budget()) : touched;
    }

    @Override
    void prepare(Batch batch) {
        keys.resolve(batch.lanes, batch.count, keysByPlace);
        if (keys.outgrowsCache()) {
            warmed = timelines.warm(keysByPlace, batch.count, found);
        }
    }

    @Override
    void sweep() {
        keys.sweep();
    }

    @Override
    public int keyCount() {
        return keys.size();
    }

    @Override
    public void sizeFor(int count) {
        keys.sizeFor(count);
        cells.slab.sizeFor(count);
        if (touched != null) {
            touched.sizeFor(count);
        }
        if (changed != null) {
            changed.sizeFor(count);
        }
    }

    /** Notes a window's row. */
    final void addRow(Change change, int key, long id, long start, long end, int state, int previous) {
        keys.load(key, rows.keyColumns, rows.add(change, key, id, start, end, state, previous));
    }

    final boolean hasTrigger() {
        return touched != null;
    }

    @Override
    public final OpenCells newCursor() {
        return new Cursor();
    }

    abstract long startOf(int cell);

    abstract long endOf(int cell);

    @Override
    final void giveChanged() {
        if (changed != null) {
            give(changed, Change.OPEN);
            changed.clear();
        }
    }

    @Override
    final void giveAll(Change change) {
        if (touched != null) {
            give(touched, change);
        }
    }

    /** Gives the one row of a query with neither keys nor a window, which has had no event. */
    void giveEmptyTotal(Change change) {}

    private void give(TouchedKeys listed, Change change) {
        if (complete && touched != null && touched.size() == 0) {
            giveEmptyTotal(change);
        }
        cells.settle();
        for (int i = 0; i < listed.size(); i++) {
            int key = listed.key(i);
            giveOpen(key, listed.from(key), listed.to(key), change);
        }
    }

    /** Gives at least the key's open windows that hold any position from {@code from} to {@code to}. */
    abstract void giveOpen(int key, long from, long to, Change change);

    final void touch(int key, long position) {
        if (touched != null) {
            touched.add(key, position);
        }
        if (complete && changed != null) {
            changed.add(key, position);
        }
    }

    /** The section of the keys that the next trigger gives, if the query has one. It follows that of the windows. */
    public final @Nullable Section touchedKeys() {
        return touched;
    }

    /** Ends a restore, once every section that refers to the keys has been read. */
    public void finishReading() {
        if (complete && touched != null && changed != null) {
            changed.addAll(touched);
        }
        keys.finishReading();
    }

    private final class Cursor implements OpenCells {
        private int key = Slab.NONE;

        @Override
        public boolean loadKey(Vector[] into) {
            if (key == Slab.NONE || timelines.last(key) == Slab.NONE) {
                return false;
            }
            keys.load(key, into, 0);
            return true;
        }

        @Override
        public void next() {
            key = keys.step(key);
        }

        @Override
        public int state() {
            return timelines.last(key) + own;
        }

        @Override
        public long start() {
            return startOf(timelines.last(key));
        }

        @Override
        public long end() {
            return endOf(timelines.last(key));
        }
    }
}
