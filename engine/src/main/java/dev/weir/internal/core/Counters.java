package dev.weir.internal.core;

import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;

/** What a query has done since the start of the journal. Another thread may read them, and see values a little old. */
public final class Counters {
    public long events;
    public long late;
    public long partlyLate;
    public long duplicates;
    public long future;
    /** For any reason but lateness. */
    public long rejected;

    public long rows;
    public long tables;
    public long windowsClosed;
    /** The furthest that an event which was left out, wholly or partly, lay behind the watermark. */
    public long worstLatenessNanos;

    /** The number of the last row or table. */
    public long lastRowNumber() {
        return rows + tables;
    }

    public long lastRejectNumber() {
        return late + rejected;
    }

    void write(StateWriter out) {
        for (long count : new long[] {
            events, late, partlyLate, duplicates, future, rejected, rows, tables, windowsClosed, worstLatenessNanos
        }) {
            out.writeLong(count);
        }
    }

    /** The counters come first in a snapshot, so that they can be read alone. */
    public Counters read(StateReader in) {
        events = in.readLong();
        late = in.readLong();
        partlyLate = in.readLong();
        duplicates = in.readLong();
        future = in.readLong();
        rejected = in.readLong();
        rows = in.readLong();
        tables = in.readLong();
        windowsClosed = in.readLong();
        worstLatenessNanos = in.readLong();
        return this;
    }
}
