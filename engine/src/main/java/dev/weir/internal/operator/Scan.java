package dev.weir.internal.operator;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Where a query starts: turns one stream's records into batches and watermarks. This is the one place that computes time. */
public final class Scan extends Operator implements Edge, Origin {
    public final RecordView record;
    public final Watermarks watermarks;
    /** The events of the current record, all selected. */
    public final Batch events;

    /** Its rules for time are those that hold at the current record. */
    public StreamPlan stream;

    private final List<Consumer<Boolean>> replacementListeners = new ArrayList<>();
    private final Vector times;
    /** The times that move the watermark, for a batch in which some do not. */
    private final long[] movingTimes;

    private long latestTime;
    private boolean sound;
    private boolean oneByOne;
    private boolean rejected;
    private long told = Times.MINUS_INFINITY;

    public Scan(StreamPlan stream) {
        this.stream = stream;
        record = new RecordView(stream.types());
        watermarks = new Watermarks(stream);
        events = new Batch(record.columns, record.capacity, this);
        times = record.columns[Node.Field.EVENT_TIME.index()];
        movingTimes = new long[record.capacity];
    }

    @Override
    public Batch batch() {
        return events;
    }

    @Override
    public Vector column(int index) {
        record.want(index);
        return record.columns[index];
    }

    @Override
    public Clock clock(int column) {
        return Clock.SAME;
    }

    /** Adds a listener that gets false when a replacement of this lookup table begins, and true when it ends. */
    public void onReplacement(Consumer<Boolean> listener) {
        replacementListeners.add(listener);
    }

    /** Decodes and applies a record whose header was just read. The caller then plays its events. */
    void open() {
        record.readBody();
        watermarks.apply(record);
        if (record.kind == RecordKind.EVENTS) {
            stampProcessingTime();
        } else if (record.kind == RecordKind.REPLACEMENT) {
            replacementListeners.forEach(listener -> listener.accept(record.number() != 0));
        }
    }

    /** Whether several operators read this scan, as when a query joins one lookup table twice. */
    boolean hasSeveralReaders() {
        return next instanceof Fork;
    }

    /** Plays all events of the record as one batch. */
    void playAll() {
        oneByOne = false;
        push(events.fill(record.count));
    }

    /** Plays one event of the record. They must come in order. */
    void playOne(int event) {
        oneByOne = true;
        rejected = false;
        record.focus(event);
        push(events.fill(1));
    }

    @Override
    public void push(Batch batch) {
        trackTime(batch.size);
        next.push(batch);
        watermarks.passEvents(batch.times.greatest);
    }

    /** Tells the operators of the watermark, if that has moved. */
    void tell() {
        if (watermarks.watermark() != told) {
            told = watermarks.watermark();
            next.advance(told);
        }
    }

    /** Returns false if the current event was rejected before. Events that take several paths are played one by one. */
    boolean noteReject() {
        boolean first = !(oneByOne && rejected);
        rejected = true;
        return first;
    }

    /** The first of the lanes between two places whose event is behind this stream's watermark, else {@code to}. */
    public int firstLate(int[] lanes, int from, int to) {
        if (events.times.least >= events.watermarks.last()) {
            return to;
        }
        int place = from;
        while (place < to && !isLate(lanes[place])) {
            place++;
        }
        return place;
    }

    private boolean isLate(int lane) {
        long time = times.values[lane];
        return time < events.watermarks.last() && time < events.watermarks.before(lane);
    }

    public void rejectAsLate(int lane, Outlet outlet) {
        rejectAsLate(lane, times.values[lane], outlet);
    }

    /** For an event that would have been taken until the stream's watermark passed {@code takenUntil}. */
    public void rejectAsLate(int lane, long takenUntil, Outlet outlet) {
        outlet.late(this, lane, times.values[lane], events.watermarks.before(lane), takenUntil);
    }

    String explainFuture(int lane) {
        return "the time " + Times.instant(times.values[lane]) + " is more than "
                + Times.describe(stream.maxAheadNanos()) + " past the clock, " + Times.instant(record.stamp);
    }

    @Override
    public String subject(int lane) {
        return Subjects.event(watermarks.sender(), record, lane);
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

    private void trackTime(int count) {
        latestTime = stream.latestTimeAt(record.stamp);
        sound = times.dense && !record.hasNotes();
        if (sound) {
            events.times.cover(times.values, count);
            sound = events.times.greatest <= latestTime;
        }
        if (!sound) {
            findMovingTimes(count);
        }
        watermarks.track(sound ? times.values : movingTimes, count, events.times.greatest, events.watermarks);
    }

    private void findMovingTimes(int count) {
        long least = Times.PLUS_INFINITY;
        long greatest = Times.MINUS_INFINITY;
        for (int lane = 0; lane < count; lane++) {
            boolean moves = times.isPresent(lane) && verdict(lane) == Verdict.TAKEN;
            movingTimes[lane] = moves ? times.values[lane] : Times.MINUS_INFINITY;
            least = moves ? Math.min(least, times.values[lane]) : least;
            greatest = Math.max(greatest, movingTimes[lane]);
        }
        events.times.least = Math.min(least, greatest);
        events.times.greatest = greatest;
    }

    /** Whether every event of the batch has a time, and none is malformed, from the future, or has a bad field. */
    @Override
    public boolean isSound() {
        return sound;
    }

    @Override
    public Verdict verdict(int lane) {
        if (record.isMalformed(lane)) {
            return Verdict.MALFORMED;
        }
        return times.isPresent(lane) && times.values[lane] > latestTime ? Verdict.FUTURE : Verdict.TAKEN;
    }
}
