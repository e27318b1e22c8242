package dev.weir.internal.operator;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.Arrays;

/** Where a query starts: turns a stream's records into batches and watermarks. This is the one place that computes time. */
public final class Scan {
    public final RecordView record;
    public final Watermarks watermarks;
    /** The events of the current record, all selected. */
    public final Batch events;

    private final StreamPlan stream;
    private final Vector times;
    /** The times that move the watermark, for a batch in which some do not. */
    private final long[] movingTimes;

    private long latestTime;
    private boolean sound;
    private long told = Times.MINUS_INFINITY;

    public Scan(StreamPlan stream) {
        this.stream = stream;
        record = new RecordView(stream.types());
        watermarks = new Watermarks(stream);
        events = new Batch(record.columns, record.capacity);
        times = record.columns[Node.Field.EVENT_TIME.index()];
        movingTimes = new long[record.capacity];
    }

    /** Plays the record that was just read to an operator. A trigger fires whenever the uptime passes a multiple of its interval. */
    public void play(Operator first, long triggerNanos) {
        long before = watermarks.uptime();
        watermarks.passTime(record);
        tell(first);
        if (triggerNanos > 0 && watermarks.uptime() / triggerNanos > before / triggerNanos) {
            first.trigger();
        }
        watermarks.apply(record);
        tell(first);
        if (record.kind == RecordKind.EVENTS) {
            stampProcessingTime();
            trackTime();
            first.push(events.fill(record.count));
            watermarks.passEvents(events.times.greatest);
            tell(first);
        }
        if (watermarks.hasEnded()) {
            first.end(watermarks.greatestTime());
        }
    }

    /** Tells an operator of the watermark, if that has moved. */
    public void tell(Operator first) {
        if (watermarks.watermark() != told) {
            told = watermarks.watermark();
            first.advance(told);
        }
    }

    private void stampProcessingTime() {
        if (record.wants(Node.Field.PROCESSING_TIME.index())) {
            stamp(record.columns[Node.Field.PROCESSING_TIME.index()]);
        }
        if (stream.processingTime()) {
            stamp(times);
        }
    }

    private void stamp(Vector column) {
        Arrays.fill(column.values, 0, record.count, watermarks.processingTime());
        Arrays.fill(column.states, 0, record.count, Vector.PRESENT);
        column.dense = true;
    }

    private void trackTime() {
        latestTime = stream.latestTimeAt(record.stamp);
        sound = times.dense && !record.hasNotes();
        if (sound) {
            events.times.cover(times.values, record.count);
            sound = events.times.greatest <= latestTime;
        }
        if (!sound) {
            findMovingTimes();
        }
        watermarks.track(sound ? times.values : movingTimes, record.count, events.times.greatest, events.watermarks);
    }

    private void findMovingTimes() {
        long least = Times.PLUS_INFINITY;
        long greatest = Times.MINUS_INFINITY;
        for (int lane = 0; lane < record.count; lane++) {
            boolean moves = times.isPresent(lane) && verdict(lane) == Verdict.TAKEN;
            movingTimes[lane] = moves ? times.values[lane] : Times.MINUS_INFINITY;
            least = moves ? Math.min(least, times.values[lane]) : least;
            greatest = Math.max(greatest, movingTimes[lane]);
        }
        events.times.least = Math.min(least, greatest);
        events.times.greatest = greatest;
    }

    /** Whether every event of the batch has a time, and none is malformed, from the future, or has a bad field. */
    public boolean isSound() {
        return sound;
    }

    /** What the stream itself makes of an event, whatever the query. */
    public Verdict verdict(int lane) {
        if (record.isMalformed(lane)) {
            return Verdict.MALFORMED;
        }
        return times.isPresent(lane) && times.values[lane] > latestTime ? Verdict.FUTURE : Verdict.TAKEN;
    }
}
