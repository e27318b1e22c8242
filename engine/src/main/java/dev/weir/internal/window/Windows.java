package dev.weir.internal.window;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Range;
import dev.weir.internal.value.Vector;

/** The windows of every key of one query. */
public abstract sealed class Windows permits TumblingWindows, TimelineWindows {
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
    final long[] times;
    final int[] due = new int[GROUP];

    /** The offset in a cell of its own events' state. Set once, when the words before it are laid out. */
    int own;
    /** The least watermark at which {@link #advance} has something to do. */
    long dueAt = Long.MIN_VALUE;

    Windows(Parts parts) {
        keys = parts.keys();
        cells = parts.cells();
        results = parts.results();
        times = parts.times().values;
    }

    public static Windows of(Parts parts) {
        if (parts.plan().window() instanceof Window.Sessions sessions) {
            return new SessionWindows(parts, sessions.gapNanos());
        }
        return TumblingWindows.suit(parts.plan()) ? new TumblingWindows(parts) : new GridWindows(parts);
    }

    /** Where such a query's cells lie. */
    public static Slab cellSlab(QueryPlan plan, KeyTable keys, MemoryBudget budget) {
        return TumblingWindows.suit(plan) ? keys.records : new Slab(budget);
    }

    /** Finds the keys of the lanes of a batch that are to be added, whose times lie in the span. */
    public abstract void prepare(int[] lanes, int count, Range span, int[] keysByLane);

    /** Adds every lane of a batch within which nothing falls due, or returns false if they have to go one by one. */
    public boolean addAll(int count, int[] keysByLane, long earliest) {
        return false;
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

    /** The newest cell in a held key's record or timeline, or {@link Slab#NONE}. */
    public abstract int openCell(int key);

    public final int stateOf(int cell) {
        return cell + own;
    }

    public abstract long startOf(int cell);

    public abstract long endOf(int cell);

    /** Closes and drops what the watermark has passed. */
    public abstract void advance(long watermark);

    /** Closes every window. */
    public abstract void end(long greatestTime);

    /** Gives the open windows that events have entered since the last call. Only a query with a trigger has any. */
    public void giveChanged() {}

    /** Gives every window. For complete mode, in which the watermark closes none, and which has a trigger. */
    public void giveAll(Change change) {}

    /** Gives the closed windows that allowed lateness keeps. Sessions have a changelog for that. */
    public void giveClosed() {}

    public abstract void write(StateWriter out);

    /** The caller then advances to the watermark of the snapshot, which gives no row. */
    public abstract void read(StateReader in);
}
