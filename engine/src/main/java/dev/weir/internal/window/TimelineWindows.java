package dev.weir.internal.window;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.state.Timelines;
import dev.weir.internal.value.Range;
import org.jspecify.annotations.Nullable;

/** Windows that keep each key's cells in the order of time, so that they can merge them, revise them and show them early. */
abstract sealed class TimelineWindows extends Windows permits GridWindows, SessionWindows {
    final Timelines timelines;
    final long latenessNanos;

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    long warmed;

    private final @Nullable TouchedKeys touched;

    TimelineWindows(Parts parts) {
        super(parts);
        latenessNanos = parts.plan().latenessNanos();
        timelines = new Timelines(keys, cells.slab, parts.budget());
        own = cells.addState();
        touched = parts.plan().triggerNanos() == QueryPlan.OFF ? null : new TouchedKeys(keys, parts.budget());
    }

    @Override
    public void prepare(int[] lanes, int count, Range span, int[] keysByLane) {
        keys.resolve(lanes, count, keysByLane);
        if (keys.outgrowsCache()) {
            warmed = timelines.warm(keysByLane, lanes, count);
        }
    }

    final boolean hasTrigger() {
        return touched != null;
    }

    @Override
    public final int openCell(int key) {
        return timelines.last(key);
    }

    @Override
    public final void giveChanged() {
        giveTouched(Change.OPEN);
        if (touched != null) {
            touched.clear();
        }
    }

    @Override
    public final void giveAll(Change change) {
        if (touched != null && touched.size() == 0) {
            giveEmptyTotal(change);
        }
        giveTouched(change);
    }

    /** Gives the one row of a query with neither keys nor a window, which has had no event. */
    void giveEmptyTotal(Change change) {}

    private void giveTouched(Change change) {
        cells.settle();
        for (int i = 0; touched != null && i < touched.size(); i++) {
            int key = touched.key(i);
            giveOpen(key, touched.from(key), touched.to(key), change);
        }
    }

    /** Gives the key's open windows that hold any position from {@code from} to {@code to}. */
    abstract void giveOpen(int key, long from, long to, Change change);

    final void touch(int key, long position) {
        if (touched != null) {
            touched.add(key, position);
        }
    }

    @Override
    public final void write(StateWriter out) {
        keys.write(out);
        writeKeys(out);
        if (touched != null) {
            touched.write(out);
        }
    }

    @Override
    public final void read(StateReader in) {
        keys.read(in);
        readKeys(in);
        if (touched != null) {
            touched.read(in);
        }
    }

    abstract void writeKeys(StateWriter out);

    abstract void readKeys(StateReader in);
}
