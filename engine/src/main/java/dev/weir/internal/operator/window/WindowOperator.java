package dev.weir.internal.operator.window;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Origin;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY: adds events to the windows of their keys, and gives a window's aggregates when it closes or changes. It cuts a
 * batch only where the watermark reaches something that is due, or an event is behind it. The rest is added in bulk.
 */
public final class WindowOperator extends Operator {
    public final Windows windows;
    public final WindowRows rows;

    // For metrics: the count of late events, and the last watermark.
    public long late;
    public long reached = Times.MINUS_INFINITY;

    private final Outlet outlet;
    private final long[] times;
    private final boolean triggersOnEvents;
    /** In complete mode the watermark closes nothing, and finds no event late. */
    private final boolean complete;

    /** The vectors of {@code keys}, {@code times} and the cells' aggregates are in the lanes of each batch. It counts the
     * windows that it closes in {@code closed}, and its rows are of the given origin. */
    public WindowOperator(
            QueryPlan plan,
            RowLayout layout,
            Vector[] keys,
            Vector times,
            @Nullable Vector amounts,
            AggregateCells cells,
            Outlet outlet,
            Counters closed,
            Origin origin,
            MemoryBudget budget) {
        this.outlet = outlet;
        this.times = times.values;
        triggersOnEvents = plan.triggerNanos() == QueryPlan.EVERY_EVENT;
        complete = plan.mode() == QueryPlan.OutputMode.COMPLETE;
        rows = new WindowRows(plan, layout, cells, closed, origin, batch -> next.push(batch));
        windows = Windows.of(new Windows.Parts(plan, times, keys, amounts, cells, rows, budget));
    }

    @Override
    public void push(Batch batch) {
        windows.prepare(batch);
        for (int place = 0; place < batch.count; ) {
            if (batch.watermarks.last() >= windows.dueAt) {
                reach(batch.watermarks.before(batch.lanes[place]));
            }
            int end = triggersOnEvents ? place : windows.addPunctual(batch, place);
            if (end == place) {
                addOne(batch, end++);
            }
            place = end;
        }
        windows.cells.settle();
        finish();
    }

    private void addOne(Batch batch, int place) {
        int lane = batch.lanes[place];
        long watermark = complete ? Times.MINUS_INFINITY : batch.watermarks.before(lane);
        Windows.Entry entry = windows.add(place, lane, watermark);
        if (entry == Windows.Entry.LATE) {
            // Give the rows of earlier events first, so that rows and rejects keep their order.
            rows.flush();
            rejectAsLate(batch, lane, watermark);
            return;
        }
        if (entry == Windows.Entry.PARTLY_LATE) {
            outlet.partlyLate(lane, times[lane], watermark);
        }
        if (triggersOnEvents) {
            reach(batch.watermarks.before(lane + 1));
            giveChanged();
        }
    }

    /**
     * Reports lateness in the event's own time where it can. The windows may go by a rounded time, and a delay that was
     * worked out from rounded times could be too short.
     */
    private void rejectAsLate(Batch batch, int lane, long watermark) {
        late++;
        long takenUntil = windows.takenUntil(times[lane]);
        if (batch.origin instanceof Scan scan && batch.watermarks.follows(scan.events.watermarks)) {
            scan.rejectAsLate(lane, batch.watermarks.lastFollowedUpTo(takenUntil), outlet);
        } else {
            outlet.late(batch.origin, lane, times[lane], watermark, takenUntil);
        }
    }

    private void reach(long watermark) {
        if (watermark >= windows.dueAt && !complete) {
            windows.advance(watermark);
        }
    }

    private void finish() {
        rows.flush();
        windows.sweep();
    }

    @Override
    public void advance(long watermark) {
        // The windows need a finite watermark. The next step still gets the infinite one, which means no more rows.
        long finite = Math.min(watermark, Times.PLUS_INFINITY - 1);
        if (finite >= windows.dueAt) {
            reach(finite);
            finish();
        }
        reached = watermark;
        rows.batch.watermarks.standAt(watermark);
        next.advance(watermark);
    }

    @Override
    public void trigger() {
        giveChanged();
        finish();
    }

    private void giveChanged() {
        windows.giveChanged();
        if (complete) {
            rows.flush();
            next.trigger();
        }
    }

    @Override
    public void end(long greatestTime) {
        if (complete) {
            windows.giveAll(Change.CLOSED);
        } else {
            windows.end(greatestTime);
        }
        finish();
        next.end(greatestTime);
    }

    /** Gives the closed windows that allowed lateness keeps once more. */
    public void recallClosed() {
        windows.giveClosed();
        finish();
    }
}
