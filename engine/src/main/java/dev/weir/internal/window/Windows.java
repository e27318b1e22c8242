package dev.weir.internal.window;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.state.Timelines;
import dev.weir.internal.value.Vector;
import org.jspecify.annotations.Nullable;

/** The windows of every key of one query. */
public abstract sealed class Windows permits GridWindows, SessionWindows {
    /** How much of an event counted. */
    public enum Entry {
        WHOLE,
        PARTLY_LATE,
        LATE
    }

    /** What a query's windows are built from. {@code times} is the time column of each batch. */
    public record Parts(
            QueryPlan plan, Vector times, KeyTable keys, Cells cells, Results results, MemoryBudget budget) {}

    /** How many deadlines are taken at once, so that their cache misses overlap. */
    static final int GROUP = 64;

    final KeyTable keys;
    final Cells cells;
    final Results results;
    final Timelines timelines;
    final long[] times;
    final long latenessNanos;
    /** The offset in a cell of its own events' state. */
    final int own;

    final int[] due = new int[GROUP];
    /** The least watermark at which {@link #advance} has something to do. */
    long dueAt = Long.MIN_VALUE;
    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    long warmed;

    private final @Nullable TouchedKeys touched;

    Windows(Parts parts) {
        keys = parts.keys();
        cells = parts.cells();
        results = parts.results();
        times = parts.times().values;
        latenessNanos = parts.plan().latenessNanos();
        timelines = new Timelines(keys, cells.slab, parts.budget());
        own = cells.addState();
        touched = parts.plan().triggerNanos() == QueryPlan.OFF ? null : new TouchedKeys(keys, parts.budget());
    }

    public static Windows of(Parts parts) {
        return parts.plan().window() instanceof Window.Sessions sessions
                ? new SessionWindows(parts, sessions.gapNanos())
                : new GridWindows(parts);
    }

    /** Looks ahead at the lanes of a batch that are to be added, whose times are from {@code earliest} to {@code latest}. */
    public void prepare(int[] lanes, int count, int[] keysByLane, long earliest, long latest) {
        if (keys.outgrowsCache()) {
            warmed = timelines.warm(keysByLane, lanes, count);
        }
    }

    /** Adds every lane of a batch within which nothing falls due, or returns false if they have to go one by one. */
    public boolean addAll(int count, int[] keysByLane, long earliest) {
        return false;
    }

    final boolean hasTrigger() {
        return touched != null;
    }

    public abstract Entry add(int lane, int key, long watermark);

    /** A watermark at which an event with this time is still taken; the last such, where the time alone decides. */
    public long takenUntil(long time) {
        return time;
    }

    public final long dueAt() {
        return dueAt;
    }

    /** For each prepared lane, the slice of its time. Empty for sessions. */
    public long[] slices() {
        return new long[0];
    }

    /** The key's newest slice or session, or {@link dev.weir.internal.state.Slab#NONE}. */
    public final int newestCell(int key) {
        return timelines.last(key);
    }

    public final int stateOf(int cell) {
        return cell + own;
    }

    public abstract long startOf(int cell);

    public abstract long endOf(int cell);

    /** Closes and drops what the watermark has passed. */
    public abstract void advance(long watermark);

    /** Closes every window. */
    public abstract void end(long greatestTime);

    /** Gives the open windows that events have entered since the last call. */
    public final void giveChanged() {
        giveTouched(Change.OPEN);
        if (touched != null) {
            touched.clear();
        }
    }

    /** Gives every window. For complete mode, in which the watermark closes none. */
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

    public final void write(StateWriter out) {
        writeKeys(out);
        if (touched != null) {
            touched.write(out);
        }
    }

    /** The caller then advances to the watermark of the snapshot, which gives no row. */
    public final void read(StateReader in) {
        readKeys(in);
        if (touched != null) {
            touched.read(in);
        }
    }

    abstract void writeKeys(StateWriter out);

    abstract void readKeys(StateReader in);
}
