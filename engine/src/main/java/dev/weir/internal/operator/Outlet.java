package dev.weir.internal.operator;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The last operator of a query, which numbers its rows. The others also tell it of each event that does not wholly count. */
public final class Outlet extends Operator {
    public final Counters counters = new Counters();

    private final Output output;
    private final Rejection rejection;
    private @Nullable Observer observer;

    public Outlet(Output output, Rejection rejection) {
        this.output = output;
        this.rejection = rejection;
    }

    /** Between records only. */
    public void observe(@Nullable Observer watcher) {
        observer = watcher;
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
        if (observer != null) {
            observer.onDuplicate(lane);
        }
    }

    /** An event missed some of its windows. */
    public void partlyLate(int lane, long time, long watermark) {
        counters.partlyLate++;
        counters.noteLateness(time, watermark);
        if (observer != null) {
            observer.onPartlyLate(lane, watermark);
        }
    }

    /** Rejects an event that would have been taken up to the watermark {@code takenUntil}. */
    public void late(int lane, long time, long watermark, long takenUntil) {
        counters.late++;
        counters.noteLateness(time, watermark);
        rejection.watermark = watermark;
        rejection.lateByNanos = Times.minus(watermark, takenUntil);
        give(lane, Verdict.LATE);
    }

    /** Rejects an event for any reason but lateness. A bad value is put into words only if a sink asks. */
    public void reject(int lane, Verdict reason, IntFunction<String> badValue) {
        counters.rejected++;
        counters.future += reason == Verdict.FUTURE ? 1 : 0;
        rejection.badValue = badValue;
        give(lane, reason);
    }

    private void give(int lane, Verdict reason) {
        rejection.lane = lane;
        rejection.reason = reason;
        output.reject(counters.lastRejectNumber(), rejection);
        if (observer != null) {
            observer.onReject(lane, reason);
        }
    }
}
