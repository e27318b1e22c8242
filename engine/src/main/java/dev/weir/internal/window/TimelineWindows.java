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
    final boolean complete;

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    long warmed;

    /** The keys that a restored query gives at its next trigger. In complete mode that is all of them. */
    private final @Nullable TouchedKeys touched;
    /** The keys that have had events since the last trigger. In the other modes it is the same list. */
    private final @Nullable TouchedKeys changed;

    TimelineWindows(Parts parts) {
        super(parts);
        latenessNanos = parts.plan().latenessNanos();
        timelines = new Timelines(keys, cells.slab, parts.budget());
        own = cells.addState();
        touched = parts.plan().triggerNanos() == QueryPlan.OFF ? null : new TouchedKeys(keys, parts.budget());
        complete = parts.plan().mode() == QueryPlan.OutputMode.COMPLETE;
        changed = complete ? new TouchedKeys(keys, parts.budget()) : touched;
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
        if (changed != null) {
            give(changed, Change.OPEN);
            changed.clear();
        }
    }

    @Override
    public final void giveAll(Change change) {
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
        if (complete && touched != null && changed != null) {
            changed.addAll(touched);
        }
    }

    abstract void writeKeys(StateWriter out);

    abstract void readKeys(StateReader in);
}
