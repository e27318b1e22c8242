package dev.weir.formats.read;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;

/** Reads the events' own time, or a timestamp field. */
final class TimeColumn extends FieldColumn {
    final TimeReader reader;

    private final boolean isEventTime;
    private final long[] nanos;

    TimeColumn(Expr field, Origin origin, TimeReader reader, boolean isEventTime) {
        super(field, origin);
        this.reader = reader;
        this.isEventTime = isEventTime;
        nanos = new long[block.capacity];
    }

    /** A record's time, or the least long. */
    long time(int lane) {
        return isNull[lane] ? Long.MIN_VALUE : nanos[lane];
    }

    @Override
    void convert(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            isNull[lane] = !(begin(lane) && read(lane));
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
