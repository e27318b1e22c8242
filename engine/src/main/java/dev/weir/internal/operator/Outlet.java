package dev.weir.internal.operator;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The last operator of a query, which numbers its rows. The others also tell it of each event that does not wholly count. */
public final class Outlet extends Operator {
    public final Counters counters = new Counters();

    public final BadValues badValues = new BadValues();

    private final Output output;
    private final Rejection rejection = new Rejection();
    private @Nullable Observer observer;
    private @Nullable Observer eventObserver;

    public Outlet(Output output) {
        this.output = output;
    }

    /**
     * Between records only. The observer is told of single events only if {@code hearsOfEvents}, since after a view or
     * a join a lane no longer stands for an event of the record.
     */
    public void observe(@Nullable Observer watcher, boolean hearsOfEvents) {
        observer = watcher;
        eventObserver = hearsOfEvents ? watcher : null;
    }

    @Override
    public void push(Batch batch) {
        long first = counters.lastRowNumber() + 1;
        output.rows(first, batch);
        counters.rows += batch.count;
        for (int i = 0; observer != null && i < batch.count; i++) {
            int lane = batch.lanes[i];
            observer.onRow(
                    first + i, batch.change, batch.windowStarts[lane], batch.windowEnds[lane], batch.columns, lane);
        }
    }

    /** Gives one row that is in no batch, since it was kept. */
    public void row(Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        counters.rows++;
        output.row(counters.lastRowNumber(), change, windowStart, windowEnd, columns, lane);
        if (observer != null) {
            observer.onRow(counters.lastRowNumber(), change, windowStart, windowEnd, columns, lane);
        }
    }

    public void beginTable() {
        counters.tables++;
        output.beginTable(counters.lastRowNumber());
    }

    @Override
    public void advance(long watermark) {}

    @Override
    public void trigger() {}

    @Override
    public void end(long greatestTime) {}

    public void duplicate(int lane) {
        counters.duplicates++;
        if (eventObserver != null) {
            eventObserver.onDuplicate(lane);
        }
    }

    /** An event missed some of its windows. */
    public void partlyLate(int lane, long time, long watermark) {
        counters.partlyLate++;
        counters.noteLateness(time, watermark);
        if (eventObserver != null) {
            eventObserver.onPartlyLate(lane, watermark);
        }
    }

    /** Rejects an event that would have been taken up to the watermark {@code takenUntil}. */
    public void late(Origin origin, int lane, long time, long watermark, long takenUntil) {
        if (wasRejected(origin)) {
            return;
        }
        rejection.time = time;
        counters.late++;
        counters.noteLateness(time, watermark);
        rejection.watermark = watermark;
        rejection.lateByNanos = Times.minus(watermark, takenUntil);
        give(origin, lane, Verdict.LATE);
    }

    /** Rejects an event for any reason but lateness. A bad value is put into words only if a sink asks. */
    public void reject(Origin origin, int lane, Verdict reason, IntFunction<String> badValue) {
        if (wasRejected(origin)) {
            return;
        }
        counters.rejected++;
        counters.future += reason == Verdict.FUTURE ? 1 : 0;
        rejection.badValue = badValue;
        give(origin, lane, reason);
    }

    /** An event that a query reads on several paths is rejected once. */
    private static boolean wasRejected(Origin origin) {
        return origin instanceof Scan scan && !scan.noteReject();
    }

    private void give(Origin origin, int lane, Verdict reason) {
        rejection.origin = origin;
        rejection.lane = lane;
        rejection.reason = reason;
        output.reject(counters.lastRejectNumber(), rejection);
        if (eventObserver != null) {
            eventObserver.onReject(lane, reason);
        }
    }
}
