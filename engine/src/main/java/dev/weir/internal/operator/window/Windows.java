package dev.weir.internal.operator.window;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Section;
import dev.weir.internal.state.SoughtKey;
import dev.weir.internal.value.Vector;
import org.jspecify.annotations.Nullable;

/** The windows of every key of one query: what {@link WindowOperator} does differently for each kind of window. */
public abstract sealed class Windows implements Section permits BarWindows, TumblingWindows, TimelineWindows {
    /** How much of an event counted. */
    enum Entry {
        WHOLE,
        PARTLY_LATE,
        LATE
    }

    /** What a query's windows are built from. The vectors are in the lanes of each batch. Only bars have amounts. */
    @SuppressWarnings("ArrayRecordComponent")
    record Parts(
            QueryPlan plan,
            Vector times,
            Vector[] keys,
            @Nullable Vector amounts,
            AggregateCells cells,
            WindowRows rows,
            MemoryBudget budget) {
        int capacity() {
            return times.values.length;
        }
    }

    /** How many deadlines are taken at once, so that their cache misses overlap. */
    static final int GROUP = 256;

    public final AggregateCells cells;

    final WindowRows rows;
    final long[] times;
    final int[] due = new int[GROUP];

    /** The offset in a cell of the state of that cell's own events, as opposed to a partial merge. Set once. */
    int own;
    /** The least watermark at which {@link #advance} has something to do. */
    long dueAt = Long.MIN_VALUE;

    Windows(Parts parts) {
        cells = parts.cells();
        rows = parts.rows();
        times = parts.times().values;
    }

    static Windows of(Parts parts) {
        if (parts.plan().window() instanceof Window.Sessions sessions) {
            return new SessionWindows(parts, sessions.gapNanos());
        }
        if (parts.plan().window() instanceof Window.Bars bars) {
            return new BarWindows(parts, bars);
        }
        return parts.plan().hasPanes() ? new TumblingWindows(parts) : new GridWindows(parts);
    }

    /** Looks at a whole batch, before its events are added by their places in its selection. */
    abstract void prepare(Batch batch);

    /**
     * Adds events from the place {@code from} on for as long as nothing falls due and they only have to be added to their
     * windows. Returns the place of the first that it left, which may be {@code from}.
     */
    abstract int addPunctual(Batch batch, int from);

    /** Adds any one event, when the windows have been advanced to the watermark that it meets. */
    abstract Entry add(int place, int lane, long watermark);

    /** A watermark at which an event with this time is still accepted. On a grid it is the last such watermark. */
    long takenUntil(long time) {
        return time;
    }

    /** Closes and drops what the watermark has passed. */
    abstract void advance(long watermark);

    /** Closes every window. */
    abstract void end(long greatestTime);

    /** Frees what nothing needs. Called when no event or row that waits refers to a key. */
    abstract void sweep();

    /** Gives the open windows that events have entered since the last call. Only a query with a trigger has any. */
    void giveChanged() {}

    /** Gives every window. For complete mode, in which the watermark closes none, and which has a trigger. */
    void giveAll(Change change) {}

    /** Gives the closed windows that allowed lateness keeps. Sessions have a changelog for that. */
    void giveClosed() {}

    /**
     * Shows a key's current window, or returns false if that has none of its events. On a grid it is the first window to end
     * after both the watermark and every event so far. This writes to no state but scratch cells.
     */
    abstract boolean showCurrent(SoughtKey sought, long watermark, CurrentWindow into);

    /** The keys that have state; where each window has its own, once for each. */
    public abstract int keyCount();

    /** Makes room for this many keys, each with one open slice, session or bar. */
    public abstract void sizeFor(int count);

    public abstract OpenCells newCursor();

    /**
     * Where the fast path ends: the first place whose event meets a watermark of at least {@link #dueAt}, or has a
     * time before {@code firstOpenTime}.
     */
    final int endOfPunctual(Batch batch, int from, long firstOpenTime) {
        int end = batch.watermarks.firstMeeting(dueAt, batch.lanes, from + 1, batch.count);
        if (batch.times.least >= firstOpenTime) {
            return end;
        }
        int place = from;
        while (place < end && times[batch.lanes[place]] >= firstOpenTime) {
            place++;
        }
        return place;
    }
}
