package dev.weir.internal.operator;

import dev.weir.internal.state.Section;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;

/** What a query has done since the start of the journal. Another thread may read them, and see values a little old. */
public final class Counters implements Section {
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

    /** Goes on from where another query of the same name has stopped. */
    public void copy(Counters other) {
        events = other.events;
        late = other.late;
        partlyLate = other.partlyLate;
        duplicates = other.duplicates;
        future = other.future;
        rejected = other.rejected;
        rows = other.rows;
        tables = other.tables;
        windowsClosed = other.windowsClosed;
        worstLatenessNanos = other.worstLatenessNanos;
    }

    void noteLateness(long time, long watermark) {
        worstLatenessNanos = Math.max(worstLatenessNanos, Times.minus(watermark, time));
    }

    @Override
    public String layout() {
        return "counters";
    }

    @Override
    public void write(StateWriter out) {
        for (long count : new long[] {
            events, late, partlyLate, duplicates, future, rejected, rows, tables, windowsClosed, worstLatenessNanos
        }) {
            out.writeLong(count);
        }
    }

    @Override
    public void read(StateReader in) {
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
    }
}
