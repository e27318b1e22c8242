package dev.weir.internal.record;

import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Times;
import org.jspecify.annotations.Nullable;

/** An encoded record of one source, with what the source must remember once the record is committed. Reusable. */
public final class SourceRecord {
    public final ByteOutput payload = new ByteOutput();
    /** The offset, line and mark, if {@link #hasPosition}. */
    public final long[] position = new long[3];

    public boolean hasPosition;
    /** The greatest time of its events, including those from the future. */
    public long greatestTime;
    /** The source's new context, if that is what the record says. */
    public @Nullable String context;

    /** Starts afresh, and returns the payload for the body to be added. */
    public ByteOutput begin(RecordKind kind, int source) {
        hasPosition = false;
        greatestTime = Times.MINUS_INFINITY;
        context = null;
        return kind.begin(payload, source);
    }
}
