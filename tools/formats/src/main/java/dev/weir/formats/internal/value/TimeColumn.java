package dev.weir.formats.internal.value;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.formats.internal.text.Text;

/** Reads the events' own time, or a timestamp field. */
public final class TimeColumn extends FieldColumn {
    public final TimeReader reader;

    private final boolean isEventTime;
    private final long[] nanos;

    /** The last time in the blocks before this one. */
    private long settledNanos;

    private int converted;

    public TimeColumn(Expr field, Origin origin, TimeReader reader, boolean isEventTime) {
        super(field, origin);
        this.reader = reader;
        this.isEventTime = isEventTime;
        nanos = new long[block.capacity];
        settledNanos = reader.conventions.previousNanos;
    }

    public void resumeAfter(long greatestTime) {
        if (settledNanos == ColumnConventions.NO_TIME) {
            settledNanos = greatestTime;
            reader.conventions.usualNanos = EpochReader.usual(greatestTime);
        }
    }

    /** A record's time, or the least long. */
    public long time(int lane) {
        return isNull[lane] ? Long.MIN_VALUE : nanos[lane];
    }

    @Override
    public void clear() {
        super.clear();
        // The block may have been cut short after its times were converted. Those times will be read again, so go back
        // to the last one that stayed in the block.
        int lane = Math.min(block.count, converted) - 1;
        while (lane >= 0 && isNull[lane]) {
            lane--;
        }
        settledNanos = lane < 0 ? settledNanos : nanos[lane];
        reader.conventions.previousNanos = settledNanos;
        converted = 0;
    }

    @Override
    public void convert(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            isNull[lane] = !(begin(lane) && read(lane));
            converted = lane + 1;
        }
    }

    private boolean read(int lane) {
        byte[] bytes = block.bytes(lane);
        int from = Text.skipSpaces(bytes, starts[lane], ends[lane]);
        int to = Text.trimEnd(bytes, from, ends[lane]);
        String fault = reader.read(bytes, from, to);
        // A pattern is meant for the event's time, and other columns may be written otherwise.
        if (fault != null && (isEventTime || reader.detect(bytes, from, to) != null)) {
            return refuse(fault);
        }
        nanos[lane] = reader.nanos;
        reader.conventions.previousNanos = reader.nanos;
        return true;
    }

    @Override
    void setValues(EventBatch.Columns events) {
        if (isEventTime) {
            events.times(nanos);
        } else {
            events.set((Expr.OfTimestamp) field, nanos);
        }
    }

    @Override
    void setValue(int lane, Event event) {
        if (isEventTime) {
            event.time(nanos[lane]);
        } else {
            event.set((Expr.OfTimestamp) field, nanos[lane]);
        }
    }
}
