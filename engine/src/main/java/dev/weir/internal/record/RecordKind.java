package dev.weir.internal.record;

import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.ByteOutput;

/**
 * What a record says. The order of the constants is part of the format.
 *
 * <pre>
 * | kind: 1 | stamp: 8, the wall clock | source: varint | body |
 * </pre>
 */
public enum RecordKind {
    /** A batch of one source's events. */
    EVENTS,
    /** The engine started; the time since the last record was not silence. */
    START,
    /** Only time has passed. */
    TICK,
    /** A new source. The body is its name. */
    SOURCE,
    /** The body is a source's new context. */
    CONTEXT,
    /** The body is a source's watermark. */
    WATERMARK,
    /** A source has ended. */
    END,
    /** The engine started or changed, and the body is its catalog. */
    CATALOG,
    /** A replacement of a lookup table begins, if the body is 0, or ends. */
    REPLACEMENT,
    /** A source is dropped, if the body is 1, or is back. */
    RETIREMENT;

    /** The {@link SourceId} of a record that belongs to no source. In an {@link #END} record it means every source. */
    public static final int ALL_SOURCES = -1;

    /** A lookup table's rows have no time. An event of its stream that has this one removes a row. */
    public static final long REMOVAL_TIME = Long.MIN_VALUE;

    private static final int STAMP_AT = 1;

    /** Starts a record of this kind, yet to be stamped. */
    @SuppressWarnings("EnumOrdinal")
    public ByteOutput begin(ByteOutput record, int source) {
        record.length = 0;
        record.putByte(ordinal());
        record.putWord(0);
        record.putVarint(source);
        return record;
    }

    @SuppressWarnings("EnumOrdinal")
    public boolean isKindOf(byte[] record) {
        return record[0] == ordinal();
    }

    public static void stamp(ByteOutput record, long epochNanos) {
        ByteArrays.putLong(record.bytes, STAMP_AT, epochNanos);
    }

    public static long stampOf(ByteOutput record) {
        return ByteArrays.getLong(record.bytes, STAMP_AT);
    }
}
